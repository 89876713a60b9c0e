l_german:
 welcome.1.title: "Die Krone von [root]"
 welcome.1.desc: "Ihr herrscht von [capital] aus, mit [gold] Gold. Was kommt zuerst?"
 fill_the_treasury: "Die Schatzkammer füllen"
 fund_the_scholars: "Die Gelehrten fördern"

 research.1.title: "Eine Entdeckung"
 research.1.desc: "Unsere Gelehrten beherrschen nun: [scope:discovery]."
 keep_the_secret: "Das Geheimnis wahren"
 tell_our_allies: "Die Verbündeten einweihen"

 plague.1.title: "Pest in [root]"
 plague.1.desc: "Die Seuche geht unter [people] Haushalten um und wird die Nachbarn erreichen."
 close_the_gates: "Die Tore schließen"
 pray: "Beten"
