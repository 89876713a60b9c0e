import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { showCostPage } from "./cost-page";
import { ProjectFiles } from "./project-files";
import { StatusItem } from "./status-item";

let client: LanguageClient | undefined;

function programOf(context: vscode.ExtensionContext): string {
  const chosen = vscode.workspace.getConfiguration("bsm").get<string>("path", "");
  return chosen || context.asAbsolutePath(process.platform === "win32" ? "server/bsm.exe" : "server/bsm");
}

async function start(command: string): Promise<void> {
  const files = new ProjectFiles((uri) => started.sendRequest("bsm/isInProject", { textDocument: { uri } }));
  const started: LanguageClient = new LanguageClient(
    "bsm",
    { command, args: ["lsp"] },
    {
      documentSelector: ProjectFiles.candidates,
      middleware: files.middleware,
      initializationOptions: { game: vscode.workspace.getConfiguration("bsm").get("game", "") },
    },
  );
  client = started;
  try {
    await started.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start "${command} lsp". See the setting bsm.path.`);
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const status = new StatusItem(() => client);
  const restart = async () => {
    await deactivate();
    await start(programOf(context));
    await status.update();
  };
  context.subscriptions.push(
    status,
    vscode.commands.registerCommand("bsm.restart", restart),
    vscode.commands.registerCommand("bsm.showCost", () => showCostPage(client, status.root)),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("bsm")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
