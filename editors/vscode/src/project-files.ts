import * as vscode from "vscode";
import { DocumentFilter, Middleware, MessageSignature } from "vscode-languageclient/node";

/**
 * Keeps from the server every file that no game or mod reads.
 *
 * A `.txt` file's name says nothing, and its language may be another extension's, such as CWTools'. So the server is
 * asked about each one, and only a file that has no better language is given bsm's.
 */
export class ProjectFiles {
  static readonly candidates: DocumentFilter[] = [
    { scheme: "file", language: "bsm" },
    { scheme: "file", language: "bsm-texts" },
    { scheme: "file", pattern: "**/*.{txt,TXT,gui,gfx}" },
    { scheme: "file", pattern: "**/{localization,localisation}/**/*.yml" },
  ];

  /** For each open document. Its messages all wait on the one promise, and so stay in order. */
  private readonly served = new Map<string, Promise<boolean>>();
  /** The user may change their language back. */
  private readonly claimed = new WeakSet<vscode.TextDocument>();

  constructor(private readonly isInProject: (uri: string) => Promise<boolean>) {}

  readonly middleware: Middleware = {
    didOpen: async (document, next) => {
      const uri = document.uri.toString();
      const isOurs = document.languageId === "bsm" || document.languageId === "bsm-texts";
      const served = isOurs ? Promise.resolve(true) : this.isInProject(uri).catch(() => false);
      this.served.set(uri, served);
      await next(document);
      if (await served) await this.claim(document);
    },
    sendNotification: async (type, next, params) => {
      if (await this.passes(type, params)) await next(type, params);
    },
    sendRequest: async <P, R>(
      type: string | MessageSignature,
      params: P | undefined,
      token: vscode.CancellationToken | undefined,
      next: (type: string | MessageSignature, params?: P, token?: vscode.CancellationToken) => Promise<R>,
    ) => ((await this.passes(type, params)) ? next(type, params, token) : (null as R)),
  };

  private passes(type: string | MessageSignature, params: unknown): Promise<boolean> {
    const method = typeof type === "string" ? type : type.method;
    if (!method.startsWith("textDocument/")) return Promise.resolve(true);
    const { uri } = (params as { textDocument: { uri: string } }).textDocument;
    return this.served.get(uri) ?? Promise.resolve(false);
  }

  private async claim(document: vscode.TextDocument): Promise<void> {
    // CWTools reads localisation as YAML.
    const unclaimed = vscode.extensions.getExtension("tboby.cwtools-vscode") ? ["plaintext"] : ["plaintext", "yaml"];
    if (document.isClosed || this.claimed.has(document) || !unclaimed.includes(document.languageId)) return;
    this.claimed.add(document);
    await vscode.languages.setTextDocumentLanguage(document, document.fileName.endsWith(".yml") ? "bsm-texts" : "bsm");
  }
}
