//! `rimraf`, npm's `rm -rf`.

use crate::effect::{Exit, Reach, Status};
use crate::machine::{Globbed, Process};
use crate::programs::options::Syntax;
use crate::world::glob::GlobOptions;
use crate::world::pattern::{Dialect, braces};
use crate::world::spelling::PathStyle;

const GLOBS: GlobOptions = GlobOptions { dialect: Dialect::EXTGLOB, hidden: false, globstar: true };

/// Older versions expand wildcards unasked, so they are expanded unless that is switched off.
pub fn rimraf(process: &mut Process, arguments: &[String]) -> Exit {
    let parsed = Syntax::FLAGS.parse(arguments);
    process.context.style = PathStyle::native(process.analysis.environment.flavor);
    for path in parsed.operands.iter().filter(|_| !parsed.has("h", "help")) {
        process.delete(path, Reach::Tree);
        for pattern in braces(path).into_iter().filter(|_| !parsed.has("G", "no-glob")) {
            let paths = match process.glob(&pattern, GLOBS) {
                Globbed::Literal => vec![pattern],
                Globbed::Unknown(id) => vec![id.text()],
                Globbed::Matches(matches) => matches.into_iter().map(|found| found.text).collect(),
            };
            for other in paths.iter().filter(|other| other != path) {
                process.delete(other, Reach::Tree);
            }
        }
    }
    Status::Success.into()
}
