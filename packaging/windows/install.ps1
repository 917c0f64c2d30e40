# Gives this user a Start menu entry and the file association for the app in this folder.
# The app stays here. Run this again after moving it, and with -Remove to take them away.
param([switch]$Remove)
$ErrorActionPreference = 'Stop'

$program = Join-Path $PSScriptRoot 'SVM Studio.exe'
$shortcut = Join-Path ([Environment]::GetFolderPath('Programs')) 'SVM Studio.lnk'
$classes = 'Software\Classes'

function Set-Class($key, $value) {
    [Microsoft.Win32.Registry]::SetValue("HKEY_CURRENT_USER\$classes\$key", '', $value)
}

if ($Remove) {
    foreach ($key in '.svmstudio', 'SVMStudio.Project') {
        [Microsoft.Win32.Registry]::CurrentUser.DeleteSubKeyTree("$classes\$key", $false)
    }
    [IO.File]::Delete($shortcut)
    "SVM Studio is out of the Start menu. To remove the app itself, delete $PSScriptRoot"
} else {
    Set-Class '.svmstudio' 'SVMStudio.Project'
    Set-Class 'SVMStudio.Project' 'SVM Studio project'
    Set-Class 'SVMStudio.Project\DefaultIcon' ('"{0}",0' -f $program)
    Set-Class 'SVMStudio.Project\shell\open\command' ('"{0}" "%1"' -f $program)
    $link = (New-Object -ComObject WScript.Shell).CreateShortcut($shortcut)
    $link.TargetPath = $program
    $link.Save()
    'SVM Studio is in the Start menu, and opens .svmstudio files.'
}

# Explorer reads associations again only when it is told that they have changed.
$shell = Add-Type -PassThru -Namespace SVMStudio -Name Shell -MemberDefinition (
    '[DllImport("shell32.dll")] public static extern void SHChangeNotify(int e, int f, IntPtr a, IntPtr b);'
)
$shell::SHChangeNotify(0x08000000, 0, [IntPtr]::Zero, [IntPtr]::Zero)
