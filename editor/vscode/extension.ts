// Starts `bartizan lsp`, and starts it again when asked to or when its setting changes.

import { commands, type ExtensionContext, type OutputChannel, type Uri, window, workspace } from "vscode";
import { DidChangeWatchedFilesNotification, FileChangeType, LanguageClient } from "vscode-languageclient/node";

const SETTING = "bartizan.path";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const outputChannel = window.createOutputChannel("Bartizan");
  // The server watches the packs that it knows; this tells it of new ones.
  const manifests = workspace.createFileSystemWatcher("**/pack.toml");
  // One restart at a time, or two servers could be left running.
  let restarts = Promise.resolve();
  const restart = () => (restarts = restarts.then(deactivate).then(() => start(outputChannel)));
  const announce = (uri: Uri) =>
    client?.sendNotification(DidChangeWatchedFilesNotification.type, {
      changes: [{ uri: uri.toString(), type: FileChangeType.Created }],
    });
  context.subscriptions.push(
    outputChannel,
    manifests,
    manifests.onDidCreate(announce),
    commands.registerCommand("bartizan.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && restart()),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  // A server that has already died cannot be stopped, and need not be.
  await running?.dispose().catch(() => undefined);
}

async function start(outputChannel: OutputChannel): Promise<void> {
  const command = workspace.getConfiguration().get<string>(SETTING) || "bartizan";
  const documentSelector = [
    { scheme: "file", language: "nyan" },
    { scheme: "untitled", language: "nyan" },
    { scheme: "file", pattern: "**/pack.toml" },
  ];
  const server = { command, args: ["lsp"] };
  const starting = new LanguageClient("bartizan", "Bartizan", server, { documentSelector, outputChannel });
  try {
    await starting.start();
    client = starting;
  } catch {
    const message = `Cannot run "${command} lsp". Install Bartizan, or give its path in ${SETTING}.`;
    void window
      .showErrorMessage(message, "Open Settings")
      .then((chosen) => chosen && commands.executeCommand("workbench.action.openSettings", SETTING));
  }
}
