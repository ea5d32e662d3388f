//! A model in service: late labels, bands, explanations, changed rows and revised settings.

mod bands;
mod changes;
mod delay;
mod explanations;
mod pairs;
mod rare_classes;
mod revisions;
mod sheets;
