//! Confinement on Windows: a process of low integrity can write only where that is the label.

use std::ffi::OsStr;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::process::Child;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    CreateWellKnownSid, LABEL_SECURITY_INFORMATION, PSECURITY_DESCRIPTOR, SECURITY_MAX_SID_SIZE,
    SID_AND_ATTRIBUTES, SetFileSecurityW, SetTokenInformation, TOKEN_ADJUST_DEFAULT,
    TOKEN_MANDATORY_LABEL, TokenIntegrityLevel, WinLowLabelSid,
};
use windows_sys::Win32::System::Threading::OpenProcessToken;

use super::succeeds;
use crate::sys::Access;

/// `SE_GROUP_INTEGRITY`.
const IS_INTEGRITY_LEVEL: u32 = 0x20;

pub(super) fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// A security descriptor that lets a confined process write, and is inherited.
pub(super) struct LowLabel(pub PSECURITY_DESCRIPTOR);

impl LowLabel {
    pub fn new() -> io::Result<Self> {
        let (text, mut descriptor) = (wide("S:(ML;OICI;NW;;;LW)"), null_mut());
        // SAFETY: the text ends in a NUL, and the last pointer may be null.
        succeeds(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorW(
                text.as_ptr(),
                SDDL_REVISION_1,
                &raw mut descriptor,
                null_mut(),
            )
        })?;
        Ok(Self(descriptor))
    }
}

impl Drop for LowLabel {
    fn drop(&mut self) {
        // SAFETY: the system allocated it, and nothing else frees it.
        unsafe { LocalFree(self.0) };
    }
}

pub(crate) struct Sandbox {
    /// Reading is not confined here, and that is all that a source can make a compiler do.
    is_compiler: bool,
}

impl Sandbox {
    pub fn new(access: Access) -> io::Result<Self> {
        let (label, is_compiler) = (LowLabel::new()?, access.is_compiler);
        for place in access.writable.iter().filter(|_| !is_compiler).map(wide) {
            // SAFETY: the name ends in a NUL, and the descriptor is live.
            succeeds(unsafe {
                SetFileSecurityW(place.as_ptr(), LABEL_SECURITY_INFORMATION, label.0)
            })
            // Not every file system keeps labels.
            .map_err(|error| io::Error::new(io::ErrorKind::Unsupported, error))?;
        }
        Ok(Self { is_compiler })
    }

    pub fn forbids_moves() -> bool {
        false
    }

    pub fn first_refused(&self, _granted: &[PathBuf]) -> Option<PathBuf> {
        None
    }

    /// For a process that is suspended, and has run nothing yet.
    pub(super) fn confine(&self, process: &Child) -> io::Result<()> {
        if self.is_compiler {
            return Ok(());
        }
        let (mut token, mut level) = (null_mut(), [0_u32; SECURITY_MAX_SID_SIZE as usize / 4]);
        let mut size = SECURITY_MAX_SID_SIZE;
        let label = TOKEN_MANDATORY_LABEL {
            Label: SID_AND_ATTRIBUTES {
                Sid: level.as_mut_ptr().cast(),
                Attributes: IS_INTEGRITY_LEVEL,
            },
        };
        // SAFETY: the process's handle is open, the token's is new, and `level` has `size` bytes.
        unsafe {
            let process = process.as_raw_handle();
            succeeds(OpenProcessToken(
                process,
                TOKEN_ADJUST_DEFAULT,
                &raw mut token,
            ))?;
            let token = OwnedHandle::from_raw_handle(token);
            let sid = label.Label.Sid;
            succeeds(CreateWellKnownSid(
                WinLowLabelSid,
                null_mut(),
                sid,
                &raw mut size,
            ))?;
            succeeds(SetTokenInformation(
                token.as_raw_handle(),
                TokenIntegrityLevel,
                (&raw const label).cast(),
                size_of_val(&label) as u32 + size,
            ))
        }
    }
}
