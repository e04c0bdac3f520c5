//! Numbers of any length, in and out. They go through bytes, since decimal text is slow.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt};
use vsets_counting::{BigInt, Rational, parse_weight, weight_from_f64};

use crate::errors;

pub fn int<'py>(py: Python<'py>, value: &BigInt) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(short) = i64::try_from(value) {
        return Ok(PyInt::new(py, short).into_any());
    }
    let bytes = PyBytes::new(py, &value.magnitude().to_bytes_le());
    let size = py.get_type::<PyInt>().call_method1(intern!(py, "from_bytes"), (bytes, "little"))?;
    if *value < BigInt::ZERO { size.neg() } else { Ok(size) }
}

/// An `int`, or else a `Fraction`.
pub fn number<'py>(py: Python<'py>, value: &Rational) -> PyResult<Bound<'py, PyAny>> {
    let top = int(py, value.numer())?;
    if value.is_integer() {
        return Ok(top);
    }
    py.import("vsets._numbers")?.call_method1("fraction", (top, int(py, value.denom())?))
}

/// The number that a report gives in digits.
pub fn parsed<'py>(py: Python<'py>, digits: &str) -> PyResult<Bound<'py, PyAny>> {
    number(py, &parse_weight(digits).map_err(errors::input)?)
}

fn big_int(value: &Bound<'_, PyAny>) -> PyResult<BigInt> {
    if let Ok(short) = value.extract::<i64>() {
        return Ok(short.into());
    }
    let value = value.call_method0("__index__")?.abs().and_then(|size| {
        let length = size.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let bytes = size.call_method1("to_bytes", (length, "little"))?;
        Ok((BigInt::from_signed_bytes_le(bytes.extract()?), value.lt(0)?))
    });
    value.map(|(size, is_negative)| if is_negative { -size } else { size })
}

/// A weight, exactly. A float stands for its shortest decimal, as it would on the command line.
pub fn weight(value: &Bound<'_, PyAny>) -> PyResult<Rational> {
    if let Ok(float) = value.cast::<PyFloat>() {
        return weight_from_f64(float.value()).map_err(errors::input);
    } else if value.is_instance_of::<PyInt>() {
        return big_int(value).map(Rational::from_integer);
    }
    // In Sage these two are methods.
    let part = |name| {
        let part = value.getattr(name)?;
        big_int(&if part.is_callable() { part.call0()? } else { part })
    };
    match (part("numerator"), part("denominator")) {
        (Ok(top), Ok(bottom)) if bottom != BigInt::ZERO => Ok(Rational::new(top, bottom)),
        _ => parse_weight(&value.str()?.to_cow()?).map_err(errors::input),
    }
}
