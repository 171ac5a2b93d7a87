//! The real binary, as users run it.

#![cfg(feature = "cli")]

mod accidents;
mod bad_inputs;
mod building;
mod caps;
mod ceilings;
mod checkers;
#[path = "../common/mod.rs"]
mod common;
mod comparing;
mod confined_builds;
mod confinement;
mod constraints;
mod daily;
mod data_files;
mod evidence;
mod folders;
mod functions;
#[cfg(unix)]
mod guides;
mod habits;
mod html;
mod interactive;
mod libraries;
mod machine;
mod neighbours;
mod package_formats;
mod package_links;
mod package_polygon;
mod packages;
mod processes;
mod reports;
mod repositories;
mod samples;
mod solving;
mod sources;
mod stress;
mod tool_settings;
mod validators;
mod verdicts;
mod waiting;
mod watching;
