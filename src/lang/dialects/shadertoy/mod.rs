//! Shadertoy, from a JSON export or from loose files. Each tab is a `mainImage` that the host declares uniforms for,
//! and calls.

mod export;
mod loose;
mod passes;
mod tabs;

use std::sync::Arc;

use tabs::Toy;

use super::conventions::HostUniform;
use super::dialect::{Candidate, Dialect, Shader};
use super::host::Host;
use super::program::Program;
use crate::base::diagnostic::Diagnostic;
use crate::base::paths::has_extension;
use crate::lang::binding::Role;
use crate::lang::rewrite::Home;
use crate::lang::source::{File, Files, Text};

/// The site runs on WebGL 2.
const HOME: Home = Home::Es(300);

const UNIFORMS: &[HostUniform] = &[
    HostUniform::fed("iResolution", Role::Resolution),
    HostUniform::fed("iTime", Role::Time),
    HostUniform::fed("iGlobalTime", Role::Time),
    HostUniform::fed("iChannelTime[]", Role::Time),
    HostUniform::fed("iTimeDelta", Role::TimeStep),
    HostUniform::fed("iFrameRate", Role::FrameRate),
    HostUniform::fed("iFrame", Role::Frame),
    HostUniform::fed("iMouse", Role::Drag),
    HostUniform::fed("iDate", Role::Date),
    HostUniform::fixed("iSampleRate", "44100"),
    HostUniform::fed("iChannelResolution[]", Role::MapSize),
];

pub struct Shadertoy;

impl Dialect for Shadertoy {
    fn read(&self, candidate: &mut Candidate) -> Result<Option<Arc<dyn Shader>>, Diagnostic> {
        let toy = if has_extension(&candidate.main.path, self.extensions()) {
            export::read(candidate.files, &candidate.main)?
        } else if loose::is_tab(&candidate.main) {
            loose::read(candidate.files, &candidate.main, candidate.include_folders)?
        } else {
            return Ok(None);
        };
        Ok(Some(Arc::new(toy)))
    }

    fn main_file(&self, files: &mut Files, file: &File) -> Option<Arc<File>> {
        loose::image_beside(files, &file.path)
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["json"]
    }

    fn uniforms(&self) -> &'static [HostUniform] {
        UNIFORMS
    }

    fn written_name<'n>(&self, uniform: &'n str) -> Option<&'n str> {
        let (prefix, own) = uniform.rsplit_once('_')?;
        (prefix.starts_with("buffer") && own.starts_with("iChannel")).then_some(own)
    }
}

impl Shader for Toy {
    fn texts(&self) -> Vec<&Text> {
        self.tabs.iter().map(|tab| &tab.text).collect()
    }

    fn programs(&self, host: &Host) -> Result<Vec<Program>, Diagnostic> {
        passes::programs(&Host { home: HOME, ..*host }, self)
    }
}
