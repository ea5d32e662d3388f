//! Models, tested through the public API.

mod auto;
mod files;
mod regret;
mod saved;
mod scores;
mod settings;
mod support;
mod training;
