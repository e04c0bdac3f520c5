//! Pictures: the histogram of importance weights, and counts against set size.

use std::f64::consts::LN_10;
use std::io::{self, Write};
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use vsets_counting::report::scientific;
use vsets_graph_core::log_space::ln_sum;

use crate::numbers::readable;

const TERMINAL_BINS: usize = 12;
const TERMINAL_BAR_WIDTH: usize = 40;
const SVG_BINS: usize = 40;
const SVG_SIZE: (u32, u32) = (800, 500);
const INK: RGBColor = RGBColor(31, 119, 180);
const ACCENT: RGBColor = RGBColor(214, 39, 40);
/// Weights that differ by less than this in log10 differ by rounding alone.
const SAME_WEIGHT: f64 = 1e-6;
/// With more points than this, markers would hide the line.
const MOST_MARKERS: usize = 100;

/// Weights in bins of equal width on a log scale.
struct Histogram {
    log10_mean: f64,
    bins: Vec<Bin>,
}

struct Bin {
    /// In log10 of the weight over the mean.
    range: Range<f64>,
    samples: usize,
    /// Its part of the sum of all weights.
    share: f64,
}

impl Histogram {
    /// Zero weights count in the mean, but have no bin. With no other weight there are no bins.
    fn new(ln_weights: &[f64], bins: usize) -> Self {
        let samples = ln_weights.len() as f64;
        let ln_mean = ln_sum(ln_weights.iter().copied()) - samples.ln();
        let values = ln_weights.iter().map(|ln| (ln - ln_mean) / LN_10).filter(|x| x.is_finite());
        let Range { start, end } = span(values.clone());
        let count = match end - start {
            ..0.0 => 0,
            ..SAME_WEIGHT => 1,
            _ => bins,
        };
        let width = (end - start) / count as f64;
        let edge = |index: usize| start + index as f64 * width;
        let empty = |index| Bin { range: edge(index)..edge(index + 1), samples: 0, share: 0.0 };
        let mut bins: Vec<Bin> = (0..count).map(empty).collect();
        for value in values {
            let bin = &mut bins[(((value - start) / width) as usize).min(count - 1)];
            bin.samples += 1;
            bin.share += 10f64.powf(value) / samples;
        }
        Self { log10_mean: ln_mean / LN_10, bins }
    }

    fn tallest(&self) -> usize {
        self.bins.iter().map(|bin| bin.samples).max().unwrap_or(1)
    }

    /// Enough figures to tell the edges of a bin apart.
    fn digits(&self) -> usize {
        let width = self.bins.first().map_or(0.0, |bin| bin.range.end - bin.range.start);
        if self.bins.len() > 1 { (1.0 - width.log10()).ceil().max(3.0) as usize } else { 3 }
    }
}

/// Writes the histogram of importance weights as text.
pub fn weight_histogram(out: &mut dyn Write, ln_weights: &[f64]) -> io::Result<()> {
    let histogram = Histogram::new(ln_weights, TERMINAL_BINS);
    let edge = |log10| readable(log10, histogram.digits());
    let label = |bin: &Bin| format!("{} to {}", edge(bin.range.start), edge(bin.range.end));
    let heading = "weight / mean";
    let width = histogram.bins.iter().map(|bin| label(bin).len()).fold(heading.len(), usize::max);
    writeln!(out, "{heading:>width$}   samples  of total")?;
    for bin in &histogram.bins {
        // Rounding up keeps a lone heavy weight in sight.
        let bar = "#".repeat((bin.samples * TERMINAL_BAR_WIDTH).div_ceil(histogram.tallest()));
        let (samples, percent) = (bin.samples, 100.0 * bin.share);
        let line = format!("{:>width$}  {samples:>8}  {percent:>7.1}%  {bar}", label(bin));
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Writes the histogram of importance weights as SVG.
pub fn weight_histogram_svg(
    out: &mut dyn Write,
    title: &str,
    ln_weights: &[f64],
) -> io::Result<()> {
    let histogram = Histogram::new(ln_weights, SVG_BINS);
    let edges = histogram.bins.iter().flat_map(|bin| [bin.range.start, bin.range.end]);
    let x = padded(span(edges.chain([0.0])));
    let top = 1.05 * histogram.tallest() as f64;
    // A lone bin has no width of its own.
    let least_width = (x.end - x.start) / (2 * SVG_BINS) as f64;
    let x_name = format!(
        "importance weight over the mean of {} (log scale)",
        scientific(histogram.log10_mean.max(f64::NEG_INFINITY), 4)
    );
    write_svg(out, |area| {
        let mut chart = chart(area, title, x, 0.0..top)?;
        axes(&mut chart, [&x_name, "samples"], &|&x| readable(x, histogram.digits()), &whole)?;
        chart.draw_series(histogram.bins.iter().filter(|bin| bin.samples > 0).map(|bin| {
            let Range { start, end } = bin.range;
            let corners = [(start, 0.0), (end.max(start + least_width), bin.samples as f64)];
            let mut bar = Rectangle::new(corners, INK.filled());
            bar.set_margin(0, 0, 0, 1);
            bar
        }))?;
        chart.draw_series(LineSeries::new([(0.0, 0.0), (0.0, top)], ACCENT))?;
        Ok(())
    })
}

/// The number of sets of one size.
pub struct SizePoint {
    pub size: usize,
    pub log10: f64,
    /// Present if the count is estimated.
    pub log10_interval: Option<[f64; 2]>,
}

/// Writes log10 of the count against set size as SVG. Sizes with no set are left out.
pub fn size_plot_svg(out: &mut dyn Write, title: &str, points: &[SizePoint]) -> io::Result<()> {
    let points: Vec<_> = points.iter().filter(|point| point.log10.is_finite()).collect();
    let line: Vec<_> = points.iter().map(|point| (point.size as f64, point.log10)).collect();
    let ends = points.iter().flat_map(|point| point.log10_interval).flatten();
    let heights = line.iter().map(|&(_, y)| y).chain(ends).chain([0.0]);
    let y = padded(span(heights.filter(|y| y.is_finite())));
    let x = padded(span(line.iter().map(|&(x, _)| x)));
    write_svg(out, |area| {
        let mut chart = chart(area, title, x, y.clone())?;
        let y_label = |y: &f64| format!("{}", (y * 1e6).round() / 1e6 + 0.0);
        axes(&mut chart, ["set size", "log10 of the count"], &whole, &y_label)?;
        chart.draw_series(LineSeries::new(line.iter().copied(), INK.stroke_width(2)))?;
        if line.len() <= MOST_MARKERS {
            chart.draw_series(line.iter().map(|&at| Circle::new(at, 3, INK.filled())))?;
        }
        chart.draw_series(points.iter().filter_map(|point| {
            let ends = point.log10_interval?.map(|end| end.max(y.start).min(y.end));
            Some(PathElement::new(ends.map(|end| (point.size as f64, end)), ACCENT))
        }))?;
        Ok(())
    })
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<io::Error>>;

fn write_svg(out: &mut dyn Write, draw: impl FnOnce(&Area<'_>) -> Drawn) -> io::Result<()> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SVG_SIZE).into_drawing_area();
        let drawn = area.fill(&WHITE).and_then(|()| draw(&area)).and_then(|()| area.present());
        drawn.map_err(io::Error::other)?;
    }
    out.write_all(svg.as_bytes())
}

fn chart<'a, 'b>(
    area: &'a Area<'b>,
    title: &str,
    x: Range<f64>,
    y: Range<f64>,
) -> Drawn<Chart<'a, 'b>> {
    // plotters escapes markup, but XML has no way at all to write control characters.
    let title =
        title.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    ChartBuilder::on(area)
        .caption(title, ("sans-serif", 22))
        .margin(16)
        .margin_right(32)
        .x_label_area_size(48)
        .y_label_area_size(72)
        .build_cartesian_2d(x, y)
}

fn axes(
    chart: &mut Chart<'_, '_>,
    [x_name, y_name]: [&str; 2],
    x_label: &dyn Fn(&f64) -> String,
    y_label: &dyn Fn(&f64) -> String,
) -> Drawn {
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(("sans-serif", 16))
        .x_desc(x_name)
        .y_desc(y_name)
        .x_label_formatter(x_label)
        .y_label_formatter(y_label)
        .draw()
}

/// Labels only the ticks that are whole numbers.
fn whole(tick: &f64) -> String {
    let is_whole = (tick - tick.round()).abs() < 1e-6;
    if is_whole { (tick.round() as i64).to_string() } else { String::new() }
}

/// From the least value to the greatest; backwards if there is none.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    values.fold(f64::INFINITY..f64::NEG_INFINITY, |span, x| span.start.min(x)..span.end.max(x))
}

/// A range for an axis, which is never empty.
fn padded(Range { start, end }: Range<f64>) -> Range<f64> {
    match end - start {
        ..0.0 => 0.0..1.0,
        ..SAME_WEIGHT => start - 0.5..end + 0.5,
        width => start - 0.03 * width..end + 0.03 * width,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> String {
        let mut bytes = Vec::new();
        write(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn a_lone_heavy_weight_shows_with_its_share() {
        let ln_weights = [vec![5000.0; 999], vec![5000.0 + 999f64.ln()]].concat();
        let histogram = text(|out| weight_histogram(out, &ln_weights));
        let lines: Vec<_> = histogram.lines().collect();
        assert_eq!(lines.len(), 1 + TERMINAL_BINS);
        assert!(lines[1].starts_with("0.501 to 0.890       999     50.0%  ####"), "{histogram}");
        assert!(lines[12].ends_with("to 500         1     50.0%  #"), "{histogram}");
    }

    #[test]
    fn degenerate_input_still_gives_a_picture() {
        for values in [&[][..], &[f64::NEG_INFINITY], &[3.0], &[3.0, 3.0], &[-1e6, 0.0, 1e6]] {
            let point = |(size, &log10)| SizePoint {
                size,
                log10,
                log10_interval: Some([f64::NEG_INFINITY, f64::INFINITY]),
            };
            let points: Vec<_> = values.iter().enumerate().map(point).collect();
            let pictures = [
                text(|out| weight_histogram(out, values)),
                text(|out| weight_histogram_svg(out, "", values)),
                text(|out| size_plot_svg(out, "", &points)),
            ];
            assert!(pictures.iter().all(|text| !text.is_empty() && !text.contains("NaN")));
        }
    }

    #[test]
    fn a_title_stays_text() {
        let svg = text(|out| weight_histogram_svg(out, "<script>&\u{1}.gr", &[0.0, 1.0]));
        assert!(svg.contains("&lt;script&gt;&amp; .gr"), "{svg}");
    }
}
