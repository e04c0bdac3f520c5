//! The command's failures as Python exceptions.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use vsets::failure::Failure;

pyo3::import_exception!(vsets._errors, InputError);
pyo3::import_exception!(vsets._errors, NoAnswerError);
pyo3::import_exception!(vsets._errors, InternalError);

pub fn input(message: impl Display) -> PyErr {
    InputError::new_err(message.to_string())
}

pub fn exception(failure: impl Into<Failure>) -> PyErr {
    match failure.into() {
        Failure::Input(message) => InputError::new_err(message),
        Failure::NoAnswer(message) => NoAnswerError::new_err(message),
        Failure::Interrupted => PyKeyboardInterrupt::new_err(()),
        other => InternalError::new_err(format!("unexpected failure: {other:?}")),
    }
}

/// The message for a result that is no trustworthy answer. Any other failure is raised.
pub fn shortfall(failure: Option<impl Into<Failure>>) -> PyResult<Option<String>> {
    match failure.map(Into::into) {
        None => Ok(None),
        Some(Failure::NoAnswer(message)) => Ok(Some(message)),
        Some(other) => Err(exception(other)),
    }
}

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    py.import("vsets._errors")?.call_method1("warn", (message,)).map(drop)
}

/// Turns a panic into an ordinary exception. PyO3's own would slip past `except Exception`.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(of_panic(&*panic)))
}

pub fn of_panic(panic: &(dyn Any + Send)) -> PyErr {
    let cause = panic.downcast_ref::<String>().map(String::as_str);
    let cause = cause.or_else(|| panic.downcast_ref().copied()).unwrap_or("unknown cause");
    InternalError::new_err(format!("this is a fault in vsets: {cause}"))
}

/// The one of `choices` that has this name.
pub fn choose<T: Copy>(
    keyword: &str,
    given: &str,
    choices: &[T],
    name: impl Fn(T) -> &'static str,
) -> PyResult<T> {
    choices.iter().copied().find(|&it| name(it) == given).ok_or_else(|| {
        let mut names: Vec<_> = choices.iter().map(|&it| name(it)).collect();
        names.dedup();
        input(format!("{keyword} cannot be {given:?}; it is one of: {}", names.join(", ")))
    })
}
