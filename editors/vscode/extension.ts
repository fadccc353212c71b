// Starts `relight lsp`, which does all the work.

import { commands, window, workspace, type ExtensionContext, type TextDocument } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const HOST_LANGUAGES = ["c", "cpp", "csharp", "go", "html", "java", "javascript", "kotlin", "python", "rust", "typescript"];

let client: LanguageClient | undefined;

/** Most programs have no shader in them, and the server is not started for those. */
function mayHoldShader(document: TextDocument): boolean {
    if (document.languageId === "glsl") {
        return true;
    }
    return HOST_LANGUAGES.includes(document.languageId) && /#version|gl_Frag|gl_Position/.test(document.getText());
}

async function startIfNeeded(): Promise<void> {
    if (client !== undefined || !workspace.textDocuments.some(mayHoldShader)) {
        return;
    }
    const settings = workspace.getConfiguration("relight");
    const server = { command: settings.get("path", "relight"), args: ["lsp"] };
    client = new LanguageClient("relight", "relight", server, {
        documentSelector: ["glsl", ...HOST_LANGUAGES].map((language) => ({ scheme: "file", language })),
        initializationOptions: { includeFolders: settings.get("includeFolders"), defines: settings.get("defines") },
    });
    try {
        await client.start();
    } catch {
        void window.showErrorMessage(`Cannot run "${server.command}". Install relight, or say where it is in relight.path.`);
    }
}

async function openWindow(): Promise<void> {
    await startIfNeeded();
    const uri = window.activeTextEditor?.document.uri;
    if (uri === undefined || client?.isRunning() !== true) {
        void window.showInformationMessage("Open a file with a shader in it first.");
        return;
    }
    await commands.executeCommand("relight.openWindow", uri.toString());
}

export async function activate(context: ExtensionContext): Promise<void> {
    context.subscriptions.push(
        commands.registerCommand("relight.open", openWindow),
        workspace.onDidOpenTextDocument(startIfNeeded),
        workspace.onDidSaveTextDocument(startIfNeeded),
        workspace.onDidChangeConfiguration(async (change) => {
            if (change.affectsConfiguration("relight")) {
                await deactivate();
                await startIfNeeded();
            }
        }),
    );
    await startIfNeeded();
}

export async function deactivate(): Promise<void> {
    const old = client;
    client = undefined;
    if (old?.isRunning() === true) {
        await old.stop();
    }
}
