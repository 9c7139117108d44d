; Aisle's installer, for one user and without an administrator. build_installer.py defines the
; names in capitals. `/S` installs silently, and `/D=FOLDER`, given last, chooses the folder.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor ${COMPRESSOR}

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Aisle"
!define CLASSES "Software\Classes"
!define PYTHONW "$INSTDIR\runtime\pythonw.exe"
!define ICON "$INSTDIR\aisle.ico"
!define SHORTCUT "$SMPROGRAMS\Aisle.lnk"

Name "Aisle"
BrandingText "Aisle ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Aisle"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!define MUI_ICON "${FILES}/aisle.ico"
!define MUI_UNICON "${FILES}/aisle.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs Aisle ${VERSION} for you alone, in$\n$INSTDIR$\n$\nIt \
  replaces any earlier Aisle, and leaves your studies as they are."
!define MUI_FINISHPAGE_TEXT "Aisle is in the Start menu. In a new terminal, its command is aisle."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenAisle
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes Aisle. Your studies and downloads stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilEnded program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $1 "${program}" a
    ${IfNot} ${Errors}
      FileClose $1
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Aisle is running. Close it first." \
      /SD IDCANCEL IDRETRY +2
    Abort "Aisle is running, so nothing was changed."
  ${Loop}
!macroend

!macro WaitUntilClosed folder
  !insertmacro WaitUntilEnded "${folder}\runtime\pythonw.exe"
  !insertmacro WaitUntilEnded "${folder}\runtime\python.exe"
!macroend

!macro EditPath action
  ExecWait '"${PYTHONW}" -I "$INSTDIR\runtime\user_path.py" ${action} "$INSTDIR\bin"' $1
  ${If} $1 != 0
    DetailPrint "Could not ${action} $INSTDIR\bin in your PATH."
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro AddFileType suffix type description
  WriteRegStr HKCU "${CLASSES}\${suffix}" "" "${type}"
  WriteRegStr HKCU "${CLASSES}\${type}" "" "${description}"
  WriteRegStr HKCU "${CLASSES}\${type}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${CLASSES}\${type}\shell\open" FriendlyAppName "Aisle"
  WriteRegStr HKCU "${CLASSES}\${type}\shell\open\command" "" '"${PYTHONW}" -I -m annotator open "%1"'
!macroend

!macro RemoveFileType suffix type
  DeleteRegKey HKCU "${CLASSES}\${type}"
  ReadRegStr $0 HKCU "${CLASSES}\${suffix}" ""
  ${If} $0 == "${type}"
    DeleteRegValue HKCU "${CLASSES}\${suffix}" ""
    DeleteRegKey /ifempty HKCU "${CLASSES}\${suffix}"
  ${EndIf}
!macroend

!macro RefreshFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "Aisle needs Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function OpenAisle
  ExecShell "" "${SHORTCUT}"
FunctionEnd

Section
  ; Only the earlier uninstaller knows the earlier files. `_?=` makes it run in place, and be awaited.
  ReadRegStr $0 HKCU "${ENTRY}" InstallLocation
  ${If} $0 != ""
  ${AndIf} ${FileExists} "$0\Uninstall.exe"
    !insertmacro WaitUntilClosed $0
    DetailPrint "Removing the earlier Aisle"
    ExecWait '"$0\Uninstall.exe" /S _?=$0' $1
    ${If} $1 != 0
      Abort "The earlier Aisle could not be removed."
    ${EndIf}
    Delete "$0\Uninstall.exe"
    RMDir $0
  ${EndIf}

  ; These come first, so that an install that breaks off can be removed too.
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName "Aisle"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1

  AllowSkipFiles off
  File /r "${FILES}/*"

  !insertmacro EditPath add
  !insertmacro AddFileType .aisle Aisle.Study "Aisle study"
  !insertmacro AddFileType .aisle-packet Aisle.Packet "Aisle packet"
  !insertmacro RefreshFileTypes
  StrCpy $OUTDIR $DOCUMENTS ; where the shortcut starts, and so where a file dialog opens
  CreateShortcut "${SHORTCUT}" "${PYTHONW}" "-I -m annotator" "${ICON}"
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed $INSTDIR
  !insertmacro EditPath remove
  !insertmacro RemoveFileType .aisle Aisle.Study
  !insertmacro RemoveFileType .aisle-packet Aisle.Packet
  !insertmacro RefreshFileTypes
  Delete "${SHORTCUT}"
  !include "${REMOVALS}"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir $INSTDIR
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
