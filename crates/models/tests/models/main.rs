//! Models, tested through the public API.

mod files;
mod regret;
mod saved;
mod scores;
mod settings;
mod support;
mod training;
