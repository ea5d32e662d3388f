//! Looking at the start of an input that can be read only once.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::{Arc, Mutex};

use regretless_data::Source;

use super::{Input, Origin};
use crate::{Error, ErrorKind, Result};

/// The start is this many lines, or this many bytes if those come first.
const HEAD_LINES: usize = 1 << 16;
const HEAD_BYTES: u64 = 1 << 25;

/// A pipe, with what has been read from it put back in front.
#[derive(Clone)]
pub(super) struct Rewound(Arc<Mutex<Option<Box<dyn Read + Send>>>>);

impl Rewound {
    /// Like the pipe itself, it is empty the second time.
    pub(super) fn source(&self, name: &str) -> Source {
        let reader = self.0.lock().ok().and_then(|mut reader| reader.take());
        Source::reader(name, reader.unwrap_or_else(|| Box::new(io::empty())))
    }
}

impl fmt::Debug for Rewound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rewound").finish_non_exhaustive()
    }
}

impl Input {
    /// An input to take a sample from that leaves this one whole, and whether it is only the start.
    pub(crate) fn look_ahead(&mut self) -> Result<(Self, bool)> {
        let failed = |error: io::Error| {
            Error::new(ErrorKind::Io, format!("cannot read: {error}"))
                .at(&self.name)
                .caused_by(error)
        };
        let pipe: Box<dyn Read + Send> = match &self.origin {
            _ if self.is_repeatable() => return Ok((self.clone(), false)),
            Origin::Stdin => Box::new(io::stdin()),
            Origin::Paths(path, later) if later.is_empty() => {
                Box::new(File::open(path).map_err(failed)?)
            }
            _ => {
                self.require_repeatable("taking a sample for built features")?;
                return Ok((self.clone(), false));
            }
        };
        let (mut pipe, mut head, mut lines) =
            (BufReader::new(pipe).take(HEAD_BYTES), Vec::new(), 0);
        while lines < HEAD_LINES && pipe.read_until(b'\n', &mut head).map_err(failed)? > 0 {
            lines += 1;
        }
        let (head, is_partial) =
            (Arc::<[u8]>::from(head), lines == HEAD_LINES || pipe.limit() == 0);
        let whole = Cursor::new(Arc::clone(&head)).chain(pipe.into_inner());
        self.origin = Origin::Rewound(Rewound(Arc::new(Mutex::new(Some(Box::new(whole))))));
        Ok((Self { origin: Origin::Bytes(head), ..self.clone() }, is_partial))
    }
}
