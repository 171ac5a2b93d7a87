//! Standard input, output and error as files in memory.
//!
//! Files cannot deadlock as pipes can, and they allow what judges allow: `mmap`, `fstat` and
//! reopening `/dev/stdin`.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;
use std::process::Command;

use rustix::fs::{FallocateFlags, MemfdFlags, fallocate, fstat, memfd_create};

/// Enough for the whole trace of a stack overflow in Java, whose cause comes first.
const ERROR_TAIL: u64 = 256 << 10;

pub(super) struct Streams {
    input: File,
    output: File,
    error: File,
}

fn size_of(file: &File) -> io::Result<u64> {
    Ok(fstat(file)?.st_size as u64)
}

fn read_range(file: &File, start: u64, end: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (end - start) as usize];
    let mut filled = 0;
    while filled < bytes.len() {
        match file.read_at(&mut bytes[filled..], start + filled as u64)? {
            0 => bytes.truncate(filled),
            count => filled += count,
        }
    }
    Ok(bytes)
}

impl Streams {
    pub fn new() -> io::Result<Self> {
        let file = |name| memfd_create(name, MemfdFlags::CLOEXEC).map(File::from);
        Ok(Self {
            input: file("stdin")?,
            output: file("stdout")?,
            error: file("stderr")?,
        })
    }

    pub fn attach(&self, command: &mut Command) -> io::Result<()> {
        command.stdin(self.input.try_clone()?);
        command.stdout(self.output.try_clone()?);
        command.stderr(self.error.try_clone()?);
        Ok(())
    }

    /// Loads the next input and empties the outputs. A child that holds them shares the offsets.
    pub fn reset(&mut self, input: &[u8]) -> io::Result<()> {
        self.input.write_all_at(input, 0)?;
        self.input.set_len(input.len() as u64)?;
        self.input.rewind()?;
        for file in [&mut self.output, &mut self.error] {
            if size_of(file)? > 0 {
                file.set_len(0)?;
            }
            file.rewind()?;
        }
        Ok(())
    }

    pub fn output_size(&self) -> io::Result<u64> {
        size_of(&self.output)
    }

    pub fn output_start(&self, bytes: u64) -> io::Result<Vec<u8>> {
        read_range(&self.output, 0, bytes)
    }

    pub fn error_tail(&self) -> io::Result<String> {
        let size = size_of(&self.error)?;
        let tail = read_range(&self.error, size.saturating_sub(ERROR_TAIL), size)?;
        Ok(String::from_utf8_lossy(&tail).into_owned())
    }

    /// Frees all but the end of standard error, so that debug prints cannot fill the memory.
    pub fn forget_old_errors(&self) -> io::Result<()> {
        let old = size_of(&self.error)?.saturating_sub(ERROR_TAIL);
        if old > 0 {
            fallocate(
                &self.error,
                FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE,
                0,
                old,
            )?;
        }
        Ok(())
    }
}
