//! The bytes of a file, with compression and byte-order marks undone.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;

use super::error::ErrorKind::{Malformed, TooLarge};
use super::error::{ReadError, Result};
use super::limits;

/// The first read is small, so that a tiny file touches little memory.
const FIRST_READ: usize = 1 << 12;
const LARGEST_READ: usize = 1 << 18;
/// A byte-order mark, inside compression that was applied twice.
const MOST_LAYERS: usize = 3;

pub(super) struct Source<'a> {
    input: Box<dyn Read + Send + 'a>,
    /// Read from `input`, and not yet used.
    pub buffer: Vec<u8>,
    pub ended: bool,
    /// The size on disk, or 0 if unknown.
    size: u64,
    next_read: usize,
}

impl<'a> Source<'a> {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Ok(Self { size, ..Self::new(file)? })
    }

    pub fn new(input: impl Read + Send + 'a) -> Result<Self> {
        let mut source = Self::raw(input);
        for _ in 0..MOST_LAYERS {
            while source.buffer.len() < 4 && !source.buffer.contains(&b'\n') && source.fill()? {}
            source = match source.buffer[..] {
                [0x1f, 0x8b, ..] => {
                    Self::raw(Gzip(Some(GzDecoder::new(BufReader::new(source.rewound())))))
                }
                [0xfd, b'7', b'z', b'X', ..] => {
                    Self::raw(liblzma::read::XzDecoder::new_multi_decoder(source.rewound()))
                }
                [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
                    Self::raw(bzip2::read::MultiBzDecoder::new(source.rewound()))
                }
                [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Self::raw(
                    encoding_rs_io::DecodeReaderBytesBuilder::new()
                        .utf8_passthru(true)
                        .strip_bom(true)
                        .build(source.rewound()),
                ),
                [0x28, 0xb5, 0x2f, 0xfd, ..] => {
                    return Err(Malformed.because("this is compressed with zstd: unpack it first"));
                }
                _ => break,
            };
        }
        Ok(source)
    }

    fn raw(input: impl Read + Send + 'a) -> Self {
        let input = Box::new(input);
        Self { input, buffer: Vec::new(), ended: false, size: 0, next_read: FIRST_READ }
    }

    fn rewound(self) -> impl Read + Send + 'a {
        Cursor::new(self.buffer).chain(self.input)
    }

    /// Adds whatever has arrived to the buffer, waiting only if nothing has. False at the end.
    pub fn fill(&mut self) -> Result<bool> {
        let filled = self.buffer.len();
        if filled > limits::BYTES {
            return Err(too_large());
        }
        while !self.ended {
            self.buffer.resize(filled + self.next_read, 0);
            let outcome = self.input.read(&mut self.buffer[filled..]);
            self.buffer.truncate(filled + outcome.as_ref().map_or(0, |&count| count));
            match outcome {
                Ok(0) => self.ended = true,
                Ok(count) => {
                    self.next_read = (4 * count).clamp(FIRST_READ, LARGEST_READ);
                    break;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(!self.ended)
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        if self.size > limits::BYTES as u64 {
            return Err(too_large());
        }
        if !self.ended {
            self.buffer.reserve_exact((self.size as usize).saturating_sub(self.buffer.len()));
            let room = (limits::BYTES + 1).saturating_sub(self.buffer.len());
            self.input.take(room as u64).read_to_end(&mut self.buffer)?;
        }
        if self.buffer.len() > limits::BYTES { Err(too_large()) } else { Ok(self.buffer) }
    }
}

/// Every member of a gzip file. Tapes and `dd` pad it with zeros, at which flate2's own reader of
/// many members fails.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut().fill_buf()?;
            match (rest.iter().take_while(|&&byte| byte == 0).count(), rest.len()) {
                (_, 0) => self.0 = None,
                (0, _) => self.0 = self.0.take().map(|member| GzDecoder::new(member.into_inner())),
                (zeros, _) => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

fn too_large() -> ReadError {
    TooLarge.because(format!("the input takes more than the limit of {} GiB", limits::BYTES >> 30))
}
