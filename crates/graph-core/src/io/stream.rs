//! Files of many graphs, read in constant memory.

use std::ops::Range;

use super::error::ErrorKind::ManyGraphs;
use super::read::graph6;
use super::read::planar_code::{self, Order};
use super::source::Source;
use super::{Contents, Format, Loaded, ReadError};

/// The lines of a graph6 or sparse6 file, or the graphs of planar_code, in [`Batch`]es.
///
/// A batch holds the lines that have arrived, so a slow pipe holds none of them back.
pub struct GraphStream<'a> {
    source: Source<'a>,
    /// `None` unless the file is in planar_code, whose graphs are numbered as if they were lines.
    planar: Option<Order>,
    lines_read: u64,
    /// A batch that was read to look ahead.
    held: Option<Batch>,
    failed: bool,
}

/// Some lines of a [`GraphStream`], at least one. Any thread can decode any of them.
#[derive(Debug)]
pub struct Batch {
    text: Vec<u8>,
    lines: Vec<(u64, Range<usize>, Option<Order>)>,
}

impl Batch {
    /// The number of graphs.
    pub fn count(&self) -> usize {
        self.lines.len()
    }

    /// Decodes the graph at `index`, which is below [`count`](Self::count).
    pub fn decode(&self, index: usize) -> Result<Loaded, ReadError> {
        let (line, bytes, planar) = self.lines[index].clone();
        let draft = match planar {
            Some(order) => planar_code::read(&self.text[bytes], order, line),
            None => graph6::read(&self.text[bytes], line),
        };
        Ok(Loaded { line: Some(line), ..draft?.finish()? })
    }

    /// Decodes the graphs in order.
    pub fn into_graphs(self) -> impl Iterator<Item = Result<Loaded, ReadError>> {
        (0..self.count()).map(move |index| self.decode(index))
    }
}

impl<'a> GraphStream<'a> {
    pub(super) fn new(source: Source<'a>, format: Format) -> Self {
        let planar = (format == Format::PlanarCode).then_some(Order::Big);
        Self { source, planar, lines_read: 0, held: None, failed: false }
    }

    pub(super) fn into_only(self) -> Result<Loaded, ReadError> {
        match self.unless_single()? {
            Contents::One(loaded) => Ok(loaded),
            Contents::Many(stream) => {
                let both = stream.held.ok_or_else(ReadError::empty)?;
                both.decode(0)?;
                both.decode(1)?;
                let cause = "a second graph starts here, but only one can be used";
                Err(ManyGraphs.at(both.lines[1].0, cause))
            }
        }
    }

    /// Looks ahead for a second line, and gives the only graph if there is none.
    pub(super) fn unless_single(mut self) -> Result<Contents<'a>, ReadError> {
        let Some(mut batch) = self.next().transpose()? else { return Ok(Contents::Many(self)) };
        if batch.count() == 1 {
            let Some(more) = self.next().transpose()? else {
                return batch.decode(0).map(Contents::One);
            };
            let shift = batch.text.len();
            let shifted = |(line, at, planar): (_, Range<usize>, _)| {
                (line, at.start + shift..at.end + shift, planar)
            };
            batch.lines.extend(more.lines.into_iter().map(shifted));
            batch.text.extend(more.text);
        }
        self.held = Some(batch);
        Ok(Contents::Many(self))
    }

    /// Takes the whole lines that have arrived, waiting for one if need be. Empty at the end.
    fn take_lines(&mut self) -> Result<Vec<u8>, ReadError> {
        let mut searched = 0;
        let end = loop {
            if let Some(at) = memchr::memrchr(b'\n', &self.source.buffer[searched..]) {
                break searched + at + 1;
            }
            searched = self.source.buffer.len();
            if !self.source.fill()? {
                break searched;
            }
        };
        let unfinished = self.source.buffer.split_off(end);
        Ok(std::mem::replace(&mut self.source.buffer, unfinished))
    }

    /// Takes the whole graphs of planar_code that have arrived, and at the end whatever is left.
    fn read_planar_batch(&mut self, mut order: Order) -> Result<Option<Batch>, ReadError> {
        let (mut lines, mut start) = (Vec::new(), 0);
        loop {
            let (rest, ended) = (&self.source.buffer[start..], self.source.ended);
            if let Some((named, length)) = planar_code::header(rest) {
                (order, start) = (named, start + length);
            } else if let Some(length) = planar_code::length(rest, order)
                .or((ended && !rest.is_empty()).then_some(rest.len()))
            {
                self.lines_read += 1;
                lines.push((self.lines_read, start..start + length, Some(order)));
                start += length;
            } else if lines.is_empty() && !ended {
                self.source.fill()?;
            } else {
                break;
            }
        }
        self.planar = Some(order);
        let unfinished = self.source.buffer.split_off(start);
        let text = std::mem::replace(&mut self.source.buffer, unfinished);
        Ok((!lines.is_empty()).then_some(Batch { text, lines }))
    }

    fn read_batch(&mut self) -> Result<Option<Batch>, ReadError> {
        if let Some(order) = self.planar {
            return self.read_planar_batch(order);
        }
        loop {
            let text = self.take_lines()?;
            if text.is_empty() {
                return Ok(None);
            }
            let unterminated = (!text.ends_with(b"\n")).then_some(text.len());
            let mut lines = Vec::new();
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', &text).chain(unterminated) {
                self.lines_read += 1;
                if !graph6::payload(&text[start..end]).is_empty() {
                    lines.push((self.lines_read, start..end, None));
                }
                start = end + 1;
            }
            if !lines.is_empty() {
                return Ok(Some(Batch { text, lines }));
            }
        }
    }
}

impl Iterator for GraphStream<'_> {
    type Item = Result<Batch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let batch = self.held.take().map(Ok).or_else(|| self.read_batch().transpose())?;
        self.failed = batch.is_err();
        Some(batch)
    }
}
