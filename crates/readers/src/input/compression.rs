//! Compressed streams.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use super::Stream;
use crate::{Progress, Result, fault, limits};

#[derive(Clone, Copy, Debug)]
pub(super) enum Codec {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Codec {
    /// The bytes that `compressed` stands for. It may be several streams, joined end to end.
    pub(super) fn decoder(self, compressed: Stream) -> Result<Stream> {
        let taken = Progress::default();
        let input = BufReader::with_capacity(1 << 15, taken.counting(compressed));
        let expanded: Stream = match self {
            Self::Gzip => Box::new(GzipMembers(Some(GzDecoder::new(input)))),
            #[cfg(feature = "compression")]
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(input)),
            #[cfg(feature = "compression")]
            Self::Xz => {
                use liblzma::stream::{CONCATENATED, Stream};
                let stream = Stream::new_stream_decoder(limits::WINDOW_BYTES, CONCATENATED);
                let stream = stream.map_err(|error| crate::Error::read(error.into()))?;
                Box::new(liblzma::bufread::XzDecoder::new_stream(input, stream))
            }
            #[cfg(feature = "compression")]
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(input).map_err(crate::Error::read)?;
                decoder.window_log_max(limits::WINDOW_BYTES.ilog2()).map_err(crate::Error::read)?;
                Box::new(decoder)
            }
            #[cfg(not(feature = "compression"))]
            _ => return Err(fault::no_feature(self.name(), "compression")),
        };
        Ok(Box::new(Expansion { codec: self, expanded, given: 0, taken }))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Zstd => "zstd",
        }
    }
}

/// A decoder that refuses to expand without end, and names its codec when it fails.
struct Expansion {
    codec: Codec,
    expanded: Stream,
    given: u64,
    taken: Progress,
}

impl Read for Expansion {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.taken.bytes_read().saturating_mul(limits::EXPANSION);
        if self.given > most.max(limits::FREE_EXPANSION_BYTES) {
            return Err(io::Error::other(fault::endless_archive()));
        }
        let named =
            |it: io::Error| io::Error::new(it.kind(), format!("{}: {it}", self.codec.name()));
        let count = self.expanded.read(buffer).map_err(named)?;
        self.given += count as u64;
        Ok(count)
    }
}

/// Members of gzip, with any zeros that pad them to whole blocks. It is `None` at the end.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut().fill_buf()?;
            match (rest.len(), rest.iter().take_while(|&&byte| byte == 0).count()) {
                (0, _) => self.0 = None,
                (_, 0) => self.0 = self.0.take().map(|it| GzDecoder::new(it.into_inner())),
                (_, zeros) => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};

    use super::{Codec, Expansion, Progress, limits};

    #[test]
    fn a_stream_that_expands_without_end_is_refused() {
        let (expanded, taken) = (Box::new(io::repeat(b'\n')), Progress::default());
        let mut endless = Expansion { codec: Codec::Zstd, expanded, given: 0, taken };
        let most = 2 * limits::FREE_EXPANSION_BYTES;
        let error = io::copy(&mut endless.by_ref().take(most), &mut io::sink()).unwrap_err();
        assert!(error.to_string().contains("expands"), "{error}");
    }
}
