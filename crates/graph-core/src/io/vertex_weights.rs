//! The weights that a graph file gives its vertices.

use super::text::real;

/// The weights that a graph file gives its vertices, sorted by vertex and with none twice.
///
/// Each is exact text: an integer, a decimal with a point and perhaps an exponent, or `p/q`.
/// A vertex that is not listed weighs one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VertexWeights {
    /// Vertices and their weights, which a question may use or not.
    Optional(Vec<(usize, String)>),
    /// The weights of a formula's literals. They are part of the question.
    Literals(Vec<LiteralWeights>),
}

/// What a variable multiplies a model's weight by, in terms of the vertex cover that the model is.
///
/// The other vertices are an independent set. This holds whichever sign the formula's literals have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiteralWeights {
    /// The variable's vertex.
    pub vertex: usize,
    /// The factor where the vertex is in the cover.
    pub in_cover: String,
    /// The factor where it is in the independent set.
    pub out_of_cover: String,
}

/// A weight as exact text, if `text` is one.
pub(super) fn exact(text: impl AsRef<[u8]>) -> Option<String> {
    let text = str::from_utf8(text.as_ref()).ok()?.trim();
    let is_number = |part: &str| !part.contains(',') && real(part).is_some();
    text.splitn(2, '/').all(is_number).then(|| text.to_owned())
}
