//! Models, tested through the public API.

mod blanks;
mod centring;
mod certificates;
mod default;
mod dirty;
mod effects;
mod features;
mod files;
mod floors;
mod labels;
mod merge;
mod order;
mod overflow;
mod passes;
mod regret;
mod rows;
mod saved;
mod scores;
mod service;
mod sets;
mod settings;
mod softmax;
mod support;
mod tables;
mod training;
mod validation;
