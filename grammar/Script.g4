// The `key = { ... }` notation, in every dialect that bsm reads.
//
// Tokens come from frontend/syntax/lexer.cpp, which is ten times as fast as a generated lexer. On the way,
// token_repair.cpp reports each mistake and mends it, with MISSING where a key or value should have been.
// The actions build the syntax tree directly, so ANTLR makes no parse tree.
//
// Keep the grammar LL(1): one decision that needs more look-ahead costs most of the speed. That is why
// `rgb { }` and `scripted_effect name = { }` are each read as two entries.
parser grammar Script;

options { superClass = ScriptBase; }

tokens { WORD, STRING, MISSING, OPERATOR, OPEN, CLOSE, OPEN_OPTIONAL, CLOSE_OPTIONAL }

@header {
#include "grammar/script_base.h"
}

file
    : entries EOF
    ;

// An entry is `key op value`, or a bare value. One rule reads them all, since each rule call allocates.
entries
    : ( (WORD | STRING | MISSING) { startEntry(); }
        ( OPERATOR { setOperator(); }
          ( (WORD | STRING | MISSING) { setValue(); }
          | OPEN { openValue(); } entries CLOSE { close(); }
          | OPEN_OPTIONAL { openValue(); } entries CLOSE_OPTIONAL { close(); }
          )
        )?
      | OPEN { openBare(); } entries CLOSE { close(); }
      // [[PARAMETER] ... ] and [[!PARAMETER] ... ]
      | OPEN_OPTIONAL { openBare(); } entries CLOSE_OPTIONAL { close(); }
      )*
    ;
