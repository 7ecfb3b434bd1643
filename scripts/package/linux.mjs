// Wraps the unpacked app as a .tar.gz and a .deb. electron-builder's own targets would download their tools.
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { announce, root, run, SetupError } from '../setup/steps.mjs'

const NAME = 'monty-playground'
const COMMAND = `#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
ELECTRON_RUN_AS_NODE=1 exec "$here/${NAME}-app" "$here/resources/app/scripts/launch.mjs" "$@"
`
const DEPENDS = 'libgtk-3-0 | libgtk-3-0t64, libnss3, libasound2 | libasound2t64, libgbm1, libxss1, libxtst6'

/** @param {string} path @param {string} text */
function write(path, text, mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text, { mode })
}

/** @param {string} dist @param {{ version: string, productName: string, description: string }} manifest */
export function linuxArchives(dist, { version, productName, description }) {
  const tree = join(dist, 'deb')
  const app = join(tree, 'opt', NAME)
  mkdirSync(dirname(app), { recursive: true })
  renameSync(join(dist, readdirSync(dist).find((name) => name.endsWith('-unpacked')) ?? ''), app)
  const entry = `[Desktop Entry]\nType=Application\nName=${productName}\nComment=${description}\nExec=${NAME} %F\nIcon=${NAME}\nCategories=Development;\nMimeType=text/x-python;\nStartupWMClass=${productName}\n`
  write(join(app, NAME), COMMAND, 0o755)
  write(join(app, `${NAME}.desktop`), entry)
  cpSync(join(root, 'resources/icon.png'), join(app, `${NAME}.png`))
  renameSync(join(app, 'resources/app/THIRD-PARTY-NOTICES.txt'), join(app, 'THIRD-PARTY-NOTICES.txt'))

  announce('Writing the .tar.gz')
  const tarball = join(dist, `${NAME}-${version}-linux-${process.arch}.tar.gz`)
  if (!run('tar', ['--owner=0', '--group=0', '-czf', tarball, '-C', dirname(app), NAME]))
    throw new SetupError('tar failed.', 'Install tar and gzip.')

  announce('Writing the .deb')
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch
  const links = {
    [`usr/bin/${NAME}`]: NAME,
    [`usr/share/applications/${NAME}.desktop`]: `${NAME}.desktop`,
    [`usr/share/pixmaps/${NAME}.png`]: `${NAME}.png`,
    [`usr/share/doc/${NAME}/copyright`]: 'THIRD-PARTY-NOTICES.txt',
  }
  for (const [link, target] of Object.entries(links)) {
    mkdirSync(dirname(join(tree, link)), { recursive: true })
    symlinkSync(`${'../'.repeat(link.split('/').length - 1)}opt/${NAME}/${target}`, join(tree, link))
  }
  // Where user namespaces are off, Chromium's sandbox needs this helper to be setuid.
  if (existsSync(join(app, 'chrome-sandbox'))) chmodSync(join(app, 'chrome-sandbox'), 0o4755)
  write(
    join(tree, 'DEBIAN/control'),
    `Package: ${NAME}\nVersion: ${version}\nArchitecture: ${architecture}\nSection: devel\nMaintainer: ${productName} contributors\nDepends: ${DEPENDS}\nDescription: ${description}\n`,
  )
  const deb = join(dist, `${NAME}_${version}_${architecture}.deb`)
  if (!run('dpkg-deb', ['--root-owner-group', '-Zgzip', '--build', tree, deb]))
    throw new SetupError('dpkg-deb failed.', 'Install dpkg.')
  rmSync(tree, { recursive: true })
}
