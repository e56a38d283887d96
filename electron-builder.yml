# Build on the system and architecture that the result is for: only that one's DuckDB binding is installed.
appId: app.stepwell.workstation
productName: Stepwell
extraMetadata:
  main: dist/desktop.js
  desktopName: stepwell-app.desktop
directories:
  output: release
  buildResources: resources/icons
icon: resources/icons/icon.png

# Runners, worker threads, WebAssembly and DuckDB's library all load from plain files.
asar: false
# DuckDB's binding uses Node-API, so it needs no rebuilding.
npmRebuild: false
files:
  - LICENSE
  - dist
  - resources
  - '!node_modules/sql.js/dist/*'
  - node_modules/sql.js/dist/sql-wasm.{js,wasm}
extraResources:
  - from: packaging/bin
    to: bin

electronFuses:
  # Runners are forked as Node, and so is the command line.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  # The smoke test drives the app through this.
  enableNodeCliInspectArguments: true
  enableEmbeddedAsarIntegrityValidation: false
  onlyLoadAppFromAsar: false
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: stepwell
    name: Stepwell package
    description: Stepwell job package
    mimeType: application/vnd.stepwell.package+zip
    role: Viewer

win:
  target: nsis
nsis:
  oneClick: true
  perMachine: false

mac:
  target: dmg
  category: public.app-category.productivity
  minimumSystemVersion: '13.0'

linux:
  # A deb must name a homepage: that of the GitHub remote, or the one given with -c.extraMetadata.homepage.
  target: [AppImage, deb]
  # The name "stepwell" is the command line's.
  executableName: stepwell-app
  category: Office
  synopsis: Restartable file-processing jobs
  maintainer: The Stepwell authors
