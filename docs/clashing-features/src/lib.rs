//! A crate whose features clash in the ways that real ones do.
#![cfg_attr(feature = "no-std", no_std)]

// Two back ends define the same name.
#[cfg(feature = "native-tls")]
pub const TLS: &str = "native";
#[cfg(feature = "rustls")]
pub const TLS: &str = "rustls";

#[cfg(feature = "smol")]
pub struct Runtime;
#[cfg(feature = "tokio")]
pub struct Runtime(pub usize);

// This forgets that the standard library may be missing.
#[cfg(feature = "tracing")]
pub fn trace(message: &str) {
    std::eprintln!("{message}");
}

// Nobody has built this since the function that it calls was removed.
#[cfg(feature = "old-parser")]
pub fn parse(text: &str) -> usize {
    tokenize(text)
}
