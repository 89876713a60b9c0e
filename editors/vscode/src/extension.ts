import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function restart(): Promise<void> {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("bsm");
  const command = settings.get("path", "bsm");
  client = new LanguageClient(
    "bsm",
    { command, args: ["lsp"] },
    {
      documentSelector: ["bsm", "bsm-texts"].map((language) => ({ scheme: "file", language })),
      initializationOptions: { game: settings.get("game", "") },
    },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start "${command} lsp". Install bsm, or set bsm.path to it.`);
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("bsm.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("bsm")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
