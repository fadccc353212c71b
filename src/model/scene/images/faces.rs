//! A cube map that is kept as six files, one for each face.

use std::path::{Path, PathBuf};

use super::{IMAGE_EXTENSIONS, MOST_BYTES, load_with_warnings};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::interface::{Image, Size, Texels};
use crate::base::paths::{file_name, has_extension};

/// The words by which files name the faces, in GL's order: +X, -X, +Y, -Y, +Z and -Z.
const NAMES: [[&str; 6]; 13] = [
    ["px", "nx", "py", "ny", "pz", "nz"],
    ["xp", "xn", "yp", "yn", "zp", "zn"],
    ["posx", "negx", "posy", "negy", "posz", "negz"],
    ["pos_x", "neg_x", "pos_y", "neg_y", "pos_z", "neg_z"],
    ["pos-x", "neg-x", "pos-y", "neg-y", "pos-z", "neg-z"],
    ["xpos", "xneg", "ypos", "yneg", "zpos", "zneg"],
    ["positivex", "negativex", "positivey", "negativey", "positivez", "negativez"],
    ["positive_x", "negative_x", "positive_y", "negative_y", "positive_z", "negative_z"],
    ["+x", "-x", "+y", "-y", "+z", "-z"],
    ["x+", "x-", "y+", "y-", "z+", "z-"],
    ["right", "left", "top", "bottom", "front", "back"],
    ["right", "left", "up", "down", "front", "back"],
    // Quake's skies have their front along +X.
    ["ft", "bk", "up", "dn", "rt", "lf"],
];

/// Each set of six names in lower case that `path` could be one of.
fn possible_sets(path: &Path) -> Vec<[String; 6]> {
    let name = file_name(path).to_lowercase();
    let mut sets = Vec::new();
    for words in NAMES {
        for (at, word) in words.iter().flat_map(|word| name.match_indices(word)) {
            let before = &name[..at];
            let after = &name[at + word.len()..];
            sets.push(words.map(|word| format!("{before}{word}{after}")));
        }
    }
    sets
}

/// Whether the two are named as different faces of one cube.
pub fn are_faces_of_one_cube(first: &Path, second: &Path) -> bool {
    let name = file_name(second).to_lowercase();
    first != second && first.parent() == second.parent() && possible_sets(first).iter().any(|set| set.contains(&name))
}

/// Loads what lies in all directions. `path` is one image of all that, one of six faces, or the folder of the six.
/// `files` gains the faces, which may be saved later.
pub fn load_environment(
    path: &Path,
    files: &mut Vec<PathBuf>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Image, Diagnostic> {
    if path.is_dir() {
        let images = images_in(path);
        let mut sets = images.iter().flat_map(|image| possible_sets(image));
        let Some(faces) = sets.find_map(|set| whole(&set, &images)) else {
            let cause = "the folder has no six faces of a cube, such as `px`, `nx`, `py`, `ny`, `pz` and `nz`";
            return Err(Diagnostic::about(path, Code::BadImage, cause));
        };
        files.extend_from_slice(&faces);
        return stacked(&faces, warnings);
    }
    let image = load_with_warnings(path, warnings)?;
    if image.size.width != image.size.height {
        return Ok(image);
    }
    let images = images_in(path.parent().unwrap_or(path));
    let sets = possible_sets(path);
    if let Some(faces) = sets.iter().find_map(|set| whole(set, &images)) {
        files.extend_from_slice(&faces);
        return stacked(&faces, warnings);
    }
    let missing_from = |set: &[String; 6]| -> Vec<String> {
        set.iter().filter(|name| named(name, &images).is_none()).cloned().collect()
    };
    // With only one or two of the six, the likeness of the names may be chance.
    if let Some(missing) = sets.iter().map(missing_from).min_by_key(Vec::len).filter(|missing| missing.len() <= 3) {
        files.extend(missing.iter().map(|name| path.with_file_name(name)));
        let cause = format!("it is read as a panorama, since its cube lacks {}", missing.join(", "));
        warnings.push(Diagnostic { severity: Severity::Warning, ..Diagnostic::about(path, Code::BadImage, cause) });
    }
    Ok(image)
}

/// Lists the images in order of name. A folder that cannot be listed has none.
fn images_in(folder: &Path) -> Vec<PathBuf> {
    let entries = match std::fs::read_dir(folder) {
        Ok(entries) => entries.flatten(),
        Err(error) => {
            log::debug!("cannot list {}: {error}", folder.display());
            return Vec::new();
        }
    };
    let mut images: Vec<PathBuf> =
        entries.map(|entry| entry.path()).filter(|path| has_extension(path, IMAGE_EXTENSIONS)).collect();
    images.sort();
    images
}

fn named<'i>(name: &str, images: &'i [PathBuf]) -> Option<&'i PathBuf> {
    images.iter().find(|image| file_name(image).to_lowercase() == name)
}

fn whole(set: &[String; 6], images: &[PathBuf]) -> Option<Vec<PathBuf>> {
    set.iter().map(|name| named(name, images).cloned()).collect()
}

/// The faces as one column, with the first at the top.
fn stacked(paths: &[PathBuf], warnings: &mut Vec<Diagnostic>) -> Result<Image, Diagnostic> {
    let mut faces: Vec<Image> = Vec::new();
    for path in paths {
        let face = load_with_warnings(path, warnings)?;
        let Size { width, height } = face.size;
        let side = faces.first().map_or(width, |first| first.size.width);
        if face.size != Size::new(side, side) {
            let cause = format!("it is {width} by {height}, but each face of its cube must be {side} by {side}");
            return Err(Diagnostic::about(path, Code::BadImage, cause));
        }
        let texel_bytes = if matches!(face.texels, Texels::Floats(_)) { 16 } else { 4 };
        if 6 * face.size.area() as u64 * texel_bytes > MOST_BYTES {
            let cause = format!("six faces like it are past the limit of {} MB for an image", MOST_BYTES >> 20);
            return Err(Diagnostic::about(path, Code::Limit, cause));
        }
        faces.push(face);
    }
    let side = faces.first().map_or(0, |first| first.size.width);
    let mut bytes = Vec::new();
    let mut floats = Vec::new();
    let has_floats = faces.iter().any(|face| matches!(face.texels, Texels::Floats(_)));
    for face in faces.into_iter().rev() {
        match face.texels {
            Texels::Bytes(texels) if !has_floats => bytes.extend(texels),
            _ => floats.extend(face.iter().map(<[f32; 4]>::from)),
        }
    }
    let texels = if has_floats { Texels::Floats(floats) } else { Texels::Bytes(bytes) };
    Ok(Image { size: Size::new(side, 6 * side), texels })
}
