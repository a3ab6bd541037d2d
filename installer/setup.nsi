; Copies a private Python into the user's profile, and lets `xlregress install excel` do the rest.
;
; Each version goes into whichever of two folders is free. `xlregress install` switches Excel over
; only once the new Python has answered a formula, so the old version works until that moment.
Target amd64-unicode
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
!include LogicLib.nsh
!include MUI2.nsh

!define HOME "$LOCALAPPDATA\Programs\xlregress"
!define ADDIN "$APPDATA\Microsoft\Excel\XLSTART\xlregress.xlam"
!define SHORTCUT "$SMPROGRAMS\Check xlregress.lnk"
!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\xlregress"
; Exit codes, after NSIS's own 1 (cancelled) and 2 (a file could not be written).
!define IN_USE 3
!define NO_ANSWER 4
!define CHECK_FAILED 5

Name "xlregress ${VERSION}"
OutFile "${SETUP}"
BrandingText " "
!define MUI_WELCOMEPAGE_TITLE "xlregress ${VERSION} for Excel"
!define MUI_WELCOMEPAGE_TEXT "This adds regression and calibration formulas, and an xlregress tab, to Excel.$\n$\nIt is installed for you alone, and needs no administrator.$\n$\nClose Excel, then click Install."
!define MUI_FINISHPAGE_TITLE "xlregress is installed"
!define MUI_FINISHPAGE_TEXT "Start Excel, open the xlregress tab and click Self-test.$\n$\nIf there is no such tab, open $\"Check xlregress$\" in the Start menu."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Var Current ; the folder of the version that is installed, if there is one
Var Spare ; the other folder
Var Status
Var Output

!macro FindCurrent
  ReadRegStr $0 HKCU "${APPS_ENTRY}" PythonFolder
  ${If} $0 == "python-a"
    StrCpy $Current "python-a"
    StrCpy $Spare "python-b"
  ${Else}
    StrCpy $Current "python-b"
    StrCpy $Spare "python-a"
  ${EndIf}
!macroend

!macro Xlregress folder command
  nsExec::ExecToStack '"${HOME}\${folder}\python.exe" -m xlregress ${command} excel'
  Pop $Status
  Pop $Output
  ; A silent installation shows no message, so its caller gets this as standard output.
  System::Call "kernel32::GetStdHandle(i -11) p.r0"
  FileWrite $0 "$Output$\r$\nxlregress ${command} ended with $\"$Status$\".$\r$\n"
!macroend

; Neither a running program nor an add-in that Excel has open can be opened for writing.
!macro RefuseIfInUse file
  ${DoWhile} ${FileExists} "${file}"
    ClearErrors
    FileOpen $0 "${file}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Excel is using xlregress. Close every Excel window, then click Retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel ${IN_USE}
      Abort "Nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro RefuseWhileExcelRuns
  !insertmacro RefuseIfInUse "${ADDIN}"
  !insertmacro RefuseIfInUse "${HOME}\$Current\python.exe"
!macroend

Function .onInstFailed
  SetOutPath "$PROFILE"
  RMDir /r "${HOME}\$Spare"
  RMDir "${HOME}"
FunctionEnd

Section
  !insertmacro FindCurrent
  !insertmacro RefuseWhileExcelRuns
  DetailPrint "Copying files..."
  SetDetailsPrint none
  RMDir /r "${HOME}\$Spare"
  SetOutPath "${HOME}\$Spare"
  File /r "${CONTENTS}/*"
  SetOutPath "$PROFILE"
  SetDetailsPrint both

  DetailPrint "Trying a formula..."
  !insertmacro Xlregress $Spare install
  ${If} $Status != 0
    MessageBox MB_ICONSTOP "xlregress ${VERSION} does not work on this computer, so nothing was changed. Its Python ended with $\"$Status$\".$\n$\n$Output" /SD IDOK
    SetErrorLevel ${NO_ANSWER}
    Abort "Nothing was changed."
  ${EndIf}
  WriteRegStr HKCU "${APPS_ENTRY}" PythonFolder $Spare
  ; The two folders now change roles.
  !insertmacro FindCurrent

  DetailPrint "Finishing..."
  SetDetailsPrint none
  RMDir /r "${HOME}\$Spare"
  WriteUninstaller "${HOME}\uninstall.exe"
  CreateDirectory "$SMPROGRAMS"
  CreateShortcut "${SHORTCUT}" "${HOME}\$Current\check.cmd"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayName "xlregress"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APPS_ENTRY}" UninstallString '"${HOME}\uninstall.exe"'
  WriteRegStr HKCU "${APPS_ENTRY}" QuietUninstallString '"${HOME}\uninstall.exe" /S'
  WriteRegDWORD HKCU "${APPS_ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoRepair 1

  !insertmacro Xlregress $Current doctor
  ${If} $Status != 0
    MessageBox MB_ICONEXCLAMATION "xlregress is installed, but a setting of this computer may stop it. $\"Check xlregress$\" in the Start menu says which, and what to do." /SD IDOK
    SetErrorLevel ${CHECK_FAILED}
  ${EndIf}
SectionEnd

; It runs no Python, so that it also removes one that is broken.
Section Uninstall
  !insertmacro FindCurrent
  !insertmacro RefuseWhileExcelRuns
  SetDetailsPrint none
  SetOutPath "$PROFILE"
  Delete "${ADDIN}"
  Delete "${SHORTCUT}"
  ; Only what the installer made: the folder stays if the user keeps files in it.
  RMDir /r "${HOME}\$Current"
  RMDir /r "${HOME}\$Spare"
  Delete "${HOME}\uninstall.exe"
  RMDir "${HOME}"
  DeleteRegKey HKCU "Software\VB and VBA Program Settings\xlregress"
  DeleteRegKey HKCU "${APPS_ENTRY}"
SectionEnd
