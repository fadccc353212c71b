//! The `info` command: what a bug report needs to say about the machine.

use std::process::ExitCode;

use serde_json::json;

use super::{Outcome, report};
use crate::render::gpu::{Device, Survey};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn info(gpu: Option<&str>, is_json: bool) -> Outcome {
    let survey = Survey::take(gpu);
    let text = if is_json { as_json(&survey) } else { as_text(&survey) };
    report::say(&text);
    // The survey is printed even if no device can be used, and only then does the command fail.
    survey.chosen?;
    Ok(ExitCode::SUCCESS)
}

fn system() -> String {
    format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)
}

fn as_json(survey: &Survey) -> String {
    let chosen = survey.chosen.as_ref().ok();
    let describe = |device: &Device| {
        json!({
            "renderer": device.renderer,
            "vendor": device.vendor,
            "version": device.version,
            "glsl": device.glsl_version,
            "software": device.is_software(),
            "used": chosen.is_some_and(|(chosen, _)| chosen == device),
            "window": survey.of_window.as_ref() == Some(device),
        })
    };
    let report = json!({
        "version": VERSION,
        "system": system(),
        "devices": survey.devices.iter().map(describe).collect::<Vec<_>>(),
        "used": chosen.map(|(device, _)| &device.renderer),
        "reason": chosen.map(|(_, reason)| reason.to_string()),
    });
    format!("{report:#}")
}

fn as_text(survey: &Survey) -> String {
    let mut lines = vec![format!("relight {VERSION} on {}", system())];
    for device in &survey.devices {
        let kind = if device.is_software() { ", in software" } else { "" };
        lines.push(format!("\n{}", device.renderer));
        lines.push(format!("  By {}{kind}", device.vendor));
        lines.push(format!("  OpenGL {}", device.version));
        lines.push(format!("  GLSL {}", device.glsl_version));
        if survey.of_window.as_ref() == Some(device) {
            lines.push("  The window opens on it.".to_owned());
        }
        if let Ok((chosen, reason)) = &survey.chosen
            && chosen == device
        {
            lines.push(format!("  It is used by the commands: {reason}."));
        }
    }
    lines.join("\n")
}
