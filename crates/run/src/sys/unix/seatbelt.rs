//! Confinement on macOS, by `sandbox-exec` and a Seatbelt profile. Other systems lack that
//! program, and so fail the probe.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::Arc;

use crate::sys::Access;

const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";

/// The loader reads the root folder, and the C library asks a service for the user's name.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata file-map-executable)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/" "/dev/random" "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null" "/dev/zero") (subpath "/dev/fd"))
"#;

pub(super) enum Supervised {}

pub(crate) struct Sandbox {
    arguments: Vec<OsString>,
}

impl Sandbox {
    /// Paths are parameters, so that none can be read as a part of the profile.
    pub fn new(access: Access) -> io::Result<Self> {
        let grants = [
            (&access.readable, "(allow file-read* PLACE)"),
            (
                &access.listable,
                "(allow file-read* (require-all PLACE (vnode-type DIRECTORY)))",
            ),
            (
                &access.writable,
                "(allow file-read* file-write* network-bind network-inbound network-outbound PLACE)",
            ),
        ];
        let (mut profile, mut arguments) = (String::from(BASE), Vec::new());
        for (paths, rule) in grants {
            for path in paths {
                let name = format!("P{}", arguments.len());
                profile += &rule.replace("PLACE", &format!("(subpath (param \"{name}\"))"));
                let mut definition = OsString::from(format!("-D{name}="));
                definition.push(path);
                arguments.push(definition);
            }
        }
        if access.shares_memory {
            profile += "(allow ipc-posix-sem ipc-posix-shm)";
        }
        if access.is_compiler {
            // Apple's tools ask services where the SDK is.
            profile += "(allow mach-lookup ipc-posix-shm user-preference-read)";
        }
        arguments.extend(["-p".into(), profile.into(), "--".into()]);
        Ok(Self { arguments })
    }

    pub fn forbids_moves() -> bool {
        false
    }

    pub fn first_refused(&self, _granted: &[PathBuf]) -> Option<PathBuf> {
        None
    }

    pub(super) fn wrap(&self, command: Command) -> Command {
        let mut wrapped = Command::new(SANDBOX_EXEC);
        let variables = command.get_envs();
        (wrapped.args(&self.arguments).arg(command.get_program()))
            .args(command.get_args())
            .env_clear()
            .envs(variables.filter_map(|(name, value)| Some((name, value?))));
        if let Some(folder) = command.get_current_dir() {
            wrapped.current_dir(folder);
        }
        wrapped
    }

    pub(super) fn spawn(
        &self,
        mut command: Command,
        _is_traced: bool,
    ) -> io::Result<(Child, Option<Arc<Supervised>>)> {
        Ok((command.spawn()?, None))
    }
}
