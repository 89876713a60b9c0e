import * as path from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let panel: vscode.WebviewPanel | undefined;

function openPanel(): vscode.WebviewPanel {
  const opened = vscode.window.createWebviewPanel("bsm.cost", "Cost", vscode.ViewColumn.Beside, {
    enableScripts: true,
    localResourceRoots: [],
    retainContextWhenHidden: true,
  });
  opened.onDidDispose(() => (panel = undefined));
  return opened;
}

/** Shows the page of `bsm cost --format html` for the project as the editor has it, saved or not. */
export async function showCostPage(client: LanguageClient | undefined, root: vscode.Uri | undefined): Promise<void> {
  try {
    if (!client || !root) throw new Error("open a file of a game or a mod first");
    const { html } = await client.sendRequest<{ html: string }>("bsm/costPage", {
      textDocument: { uri: root.toString() },
    });
    panel ??= openPanel();
    panel.title = `Cost of ${path.basename(root.fsPath)}`;
    panel.webview.html = html;
    panel.reveal();
  } catch (error) {
    void vscode.window.showErrorMessage(`No cost page: ${error instanceof Error ? error.message : String(error)}.`);
  }
}
