import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** The answer to `bsm/status`. */
interface Status {
  root: string;
  failure?: string;
  mod?: { game: string | null; hasGame: boolean; hasLogs: boolean; checkedAgainst: string };
}

function describe({ root, failure, mod }: Status): { text: string; tooltip: string } {
  if (failure) return { text: "$(error) bsm: cannot load", tooltip: failure };
  if (!mod) return { text: "$(check) bsm", tooltip: `Checked against the schema of ${root}.` };
  const absent = [mod.hasGame ? [] : "the game", mod.hasLogs ? [] : "its logs"].flat();
  const name = mod.game ? `bsm: ${mod.game}` : "bsm";
  return {
    text: absent.length ? `$(warning) ${name}, without ${absent.join(" or ")}` : `$(check) ${name}`,
    tooltip: mod.checkedAgainst,
  };
}

/** Shows what the project at hand is checked against: that of the active file, or else of an open folder. */
export class StatusItem implements vscode.Disposable {
  root: vscode.Uri | undefined;

  private readonly item = vscode.window.createStatusBarItem("bsm.status", vscode.StatusBarAlignment.Left);
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => this.update()),
    vscode.workspace.onDidSaveTextDocument(() => this.update()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.update()),
  ];

  constructor(private readonly client: () => LanguageClient | undefined) {
    this.item.name = "bsm";
    this.item.command = "bsm.showCost";
  }

  async update(): Promise<void> {
    const status = await this.ask();
    this.root = status && vscode.Uri.file(status.root);
    if (!status) {
      this.item.hide();
      return;
    }
    const { text, tooltip } = describe(status);
    this.item.text = text;
    this.item.tooltip = `${tooltip}\nClick for the cost page.`;
    this.item.show();
  }

  private async ask(): Promise<Status | undefined> {
    const client = this.client();
    const folders = vscode.workspace.workspaceFolders?.map((folder) => folder.uri) ?? [];
    // There is no active file while the cost page is in front.
    for (const uri of [vscode.window.activeTextEditor?.document.uri ?? this.root, ...folders]) {
      if (uri?.scheme !== "file" || !client?.isRunning()) continue;
      const status = await client.sendRequest<Status | null>("bsm/status", { textDocument: { uri: uri.toString() } });
      if (status) return status;
    }
    return undefined;
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }
}
