//! Models, tested through the public API.

mod auto;
mod files;
mod regret;
mod rows;
mod saved;
mod scores;
mod settings;
mod support;
mod training;
