// One `ty server` process, and the files that it has been shown.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import {
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node'
import { type Child, startChild } from '../child-process'
import { bundledBinary } from '../locations'

const PATIENCE_MS = 10_000
const [CREATED, DELETED] = [1, 3]
const CAPABILITIES = {
  general: { positionEncodings: ['utf-16'] },
  textDocument: {
    // A client that would pull diagnostics is not sent any, and ours come from Monty.
    diagnostic: {},
    hover: { contentFormat: ['markdown'] },
    signatureHelp: {
      signatureInformation: { parameterInformation: { labelOffsetSupport: true }, activeParameterSupport: true },
    },
  },
}

export class TyServer {
  isAlive = true
  readonly ready: Promise<void>
  private readonly child: Child
  private readonly connection: MessageConnection
  private readonly files = new Map<string, string>()
  private version = 0

  /** @param project a folder of its own, which it empties */
  constructor(
    private readonly project: string,
    typeshed?: string,
  ) {
    rmSync(project, { recursive: true, force: true })
    mkdirSync(project, { recursive: true })
    // With no environment it finds no Python, and so offers no packages that Monty lacks.
    this.child = startChild(bundledBinary('ty'), ['server'], { cwd: project })
    this.child.on('exit', () => this.stop()).on('error', () => this.stop())
    this.child.stdin.on('error', () => this.stop())
    this.connection = createMessageConnection(
      new StreamMessageReader(this.child.stdout),
      new StreamMessageWriter(this.child.stdin),
    )
    this.connection.listen()
    const initializationOptions = {
      configuration: { environment: { typeshed, 'python-version': '3.14' } },
      completions: { autoImport: false },
      diagnosticMode: 'off',
    }
    const workspaceFolders = [{ uri: pathToFileURL(project).href, name: 'session' }]
    this.ready = this.request('initialize', {
      processId: process.pid,
      capabilities: CAPABILITIES,
      workspaceFolders,
      initializationOptions,
    }).then(() => this.notify('initialized', {}))
  }

  get pid(): number | undefined {
    return this.child.pid
  }

  uriOf(name: string): string {
    return pathToFileURL(join(this.project, name)).href
  }

  /** Makes these the project's only files. ty resolves an import only to a file that is on the disk, if only empty. */
  show(files: Map<string, string>): void {
    for (const name of this.files.keys()) {
      if (files.has(name)) continue
      const uri = this.uriOf(name)
      this.files.delete(name)
      rmSync(join(this.project, name), { force: true })
      this.notify('textDocument/didClose', { textDocument: { uri } })
      this.notify('workspace/didChangeWatchedFiles', { changes: [{ uri, type: DELETED }] })
    }
    for (const [name, text] of files) {
      const shown = this.files.get(name)
      if (shown === text) continue
      const textDocument = { uri: this.uriOf(name), version: ++this.version }
      this.files.set(name, text)
      if (shown !== undefined) this.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
      else {
        mkdirSync(dirname(join(this.project, name)), { recursive: true })
        writeFileSync(join(this.project, name), '')
        this.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: textDocument.uri, type: CREATED }] })
        this.notify('textDocument/didOpen', { textDocument: { ...textDocument, languageId: 'python', text } })
      }
    }
  }

  /** Null if the server fails. One that hangs is stopped. */
  async request<T>(method: string, params: object): Promise<T | null> {
    const watchdog = setTimeout(() => this.stop(), PATIENCE_MS)
    try {
      return await this.connection.sendRequest<T>(method, params)
    } catch {
      return null
    } finally {
      clearTimeout(watchdog)
    }
  }

  stop(): void {
    this.isAlive = false
    this.connection.dispose()
    this.child.kill('SIGKILL')
  }

  private notify(method: string, params: object): void {
    if (this.isAlive) this.connection.sendNotification(method, params).catch(() => this.stop())
  }
}
