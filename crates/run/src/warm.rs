//! Talks to one warm process, which runs a program once for each request. `shims/README.md`
//! describes the protocol.

use std::ffi::OsString;
use std::io;
use std::time::{Duration, Instant};

use crate::fresh::{Meter, TICK, unless_interrupted};
use crate::limits::Limits;
use crate::quota::Quota;
use crate::streams::Streams;
use crate::sys::{Channel, Launch, Message, ProcessTree, SameProcessor};
use crate::{End, Run, cannot};
use banrye_engine::Error;

const START_TIME: Duration = Duration::from_secs(20);
const GONE: &str = "it ended the warm runner";
const MOST_REQUEST_BYTES: usize = 4096;
/// No case can touch enough memory to matter in less time than this.
const TOO_QUICK_TO_HOG: Duration = Duration::from_millis(2);

pub(crate) enum Reply {
    Done(Run),
    /// The case came near a limit, which only a fresh run may judge. The server is spent.
    NearLimit,
    CannotHost(String),
}

/// What came of waiting for the shim.
enum Response {
    Ready,
    /// The last two are 0 where the shim cannot tell.
    Ended {
        end: End,
        cpu: Duration,
        peak_resident: u64,
    },
    DeniedAccess,
    Gone,
    NearLimit,
}

impl From<Message> for Response {
    fn from(message: Message) -> Self {
        let [kind, code, microseconds, kibibytes] =
            std::array::from_fn(|field| i32::from_le_bytes(message.as_chunks().0[field]));
        let ended = |end| Self::Ended {
            end,
            cpu: Duration::from_micros(microseconds as u64),
            peak_resident: kibibytes as u64 * 1024,
        };
        match kind {
            0 => Self::Ready,
            1 => ended(End::Exited(code)),
            2 => ended(End::Signalled(code)),
            _ => Self::DeniedAccess,
        }
    }
}

/// The arguments' length, then each with a NUL after it. `None` if a shim could not take them.
fn request_for(arguments: &[OsString]) -> Option<Vec<u8>> {
    let mut request = vec![0; 2];
    for argument in arguments {
        let text = argument.to_str().filter(|text| !text.contains('\0'))?;
        request.extend(text.bytes().chain([0]));
    }
    let length = u16::try_from(request.len() - 2).ok()?;
    request[..2].copy_from_slice(&length.to_le_bytes());
    (request.len() <= MOST_REQUEST_BYTES).then_some(request)
}

pub(crate) struct WarmProcess {
    tree: ProcessTree,
    streams: Streams,
    channel: Channel,
    /// For a fork server. A runtime has threads, which need the other processors.
    same_processor: Option<SameProcessor>,
}

impl WarmProcess {
    /// A server that is ready, or why the program cannot be hosted.
    pub fn start(
        launch: Launch<'_>,
        limits: &Limits,
        forks: bool,
    ) -> Result<Result<Self, String>, Error> {
        let mut server = Self::spawn(launch).map_err(cannot("start a warm runner"))?;
        server.same_processor = forks.then(SameProcessor::default);
        Ok(match server.listen(limits, None, START_TIME)? {
            Response::Ready => Ok(server),
            Response::Gone => Err(GONE.into()),
            _ => Err(server.last_error_line()),
        })
    }

    fn spawn(launch: Launch<'_>) -> io::Result<Self> {
        let streams = Streams::new()?;
        let (tree, channel) = Channel::open(launch, streams.for_child()?)?;
        Ok(Self {
            tree,
            streams,
            channel,
            same_processor: None,
        })
    }

    /// Runs one case. It may use or sleep for `patience` before a fresh run must decide.
    pub fn run(
        &mut self,
        input: &[u8],
        arguments: &[OsString],
        limits: &Limits,
        quota: &Quota,
        patience: Duration,
    ) -> Result<Reply, Error> {
        unless_interrupted()?;
        let Some(request) = request_for(arguments) else {
            return Ok(Reply::NearLimit);
        };
        (self.streams.reset(input)).map_err(cannot("store an input"))?;
        let _pinned = (self.same_processor.as_mut()).and_then(|it| it.pin(&self.tree));
        let started = Instant::now();
        let response = match self.channel.send(&request) {
            Ok(()) => self.listen(limits, Some(quota), patience)?,
            Err(_) => Response::Gone,
        };
        let elapsed = started.elapsed();
        let (end, cpu, peak) = match response {
            Response::Ended {
                end,
                cpu,
                peak_resident,
            } => (end, cpu, peak_resident),
            Response::NearLimit => return Ok(Reply::NearLimit),
            Response::Gone => return Ok(Reply::CannotHost(GONE.into())),
            Response::Ready | Response::DeniedAccess => {
                return Ok(Reply::CannotHost(self.last_error_line()));
            }
        };
        let peak = match peak {
            0 if elapsed > TOO_QUICK_TO_HOG => self.tree.resident(),
            known => known,
        };
        // A fork does not count the libraries' pages that a fresh process would.
        if peak > limits.memory / 10 * 9 {
            return Ok(Reply::NearLimit);
        }
        let cpu = if cpu.is_zero() { elapsed } else { cpu };
        Run::collect(&self.streams, limits, end, cpu, peak).map(Reply::Done)
    }

    fn listen(
        &mut self,
        limits: &Limits,
        quota: Option<&Quota>,
        patience: Duration,
    ) -> Result<Response, Error> {
        let failed = |error: io::Error| cannot("watch a warm runner")(error);
        let (mut meter, mut used_before) = (Meter::default(), None);
        let mut has_ended = false;
        loop {
            match self.channel.receive_within(TICK) {
                Ok(Some(message)) => return Ok(message.into()),
                Ok(None) if !has_ended => unless_interrupted()?,
                _ => return Ok(Response::Gone),
            }
            // Its last reply may be on the way, so the channel gets one more tick.
            has_ended = self.tree.ends_within(Duration::ZERO).map_err(failed)?;
            meter.tick(&self.tree.usage(), quota);
            // Most cases end before they are measured, so the count starts at the first tick.
            let used = meter
                .cpu
                .saturating_sub(*used_before.get_or_insert(meter.cpu))
                + TICK;
            if used + meter.asleep >= patience
                || self.streams.trim().map_err(failed)?.output > limits.output
                || meter.peak_resident > limits.memory
                || meter.passed_cap.is_some()
            {
                return Ok(Response::NearLimit);
            }
        }
    }

    fn last_error_line(&self) -> String {
        let said = (self.streams.sizes()).and_then(|sizes| self.streams.error_tail(sizes));
        let said = said.unwrap_or_default();
        let last = said.trim().lines().next_back();
        last.unwrap_or("the warm runner did not start").to_owned()
    }
}
