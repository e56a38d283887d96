@echo off
rem The command line inside the desktop app, whose program also runs as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Stepwell.exe" "%~dp0..\app\dist\cli.js" %*
exit /b %errorlevel%
