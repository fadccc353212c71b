//! The ways in which one image holds the six faces of a cube map.

use glam::{Vec2, Vec3, Vec4};

use super::{CUBE_FACES, Image, Size, Texels};

/// A grid of square cells, six of which are faces.
#[derive(Debug)]
pub struct CubeLayout {
    columns: u32,
    rows: u32,
    /// For each face in GL's order: its column from the left, and its row from the top.
    cells: [[u32; 2]; 6],
    /// In an upright cross, -Z hangs below -Y.
    has_last_upside_down: bool,
}

const LAYOUTS: [CubeLayout; 4] = [
    CubeLayout {
        columns: 4,
        rows: 3,
        cells: [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]],
        has_last_upside_down: false,
    },
    CubeLayout {
        columns: 3,
        rows: 4,
        cells: [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]],
        has_last_upside_down: true,
    },
    CubeLayout {
        columns: 6,
        rows: 1,
        cells: [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]],
        has_last_upside_down: false,
    },
    CubeLayout {
        columns: 1,
        rows: 6,
        cells: [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5]],
        has_last_upside_down: false,
    },
];

impl CubeLayout {
    /// `None` for a panorama. A photograph may have the shape of a cross, but not its blank corners.
    pub fn of(image: &Image) -> Option<&'static Self> {
        let Size { width, height } = image.size;
        // A cross that has been scaled may be a pixel or two short of whole cells.
        let layout = LAYOUTS.iter().find(|layout| {
            let side = width / layout.columns;
            side > 0 && side == height / layout.rows && (side > 16 || image.size == layout.size(side))
        })?;
        let cells = (0..layout.rows).flat_map(|row| (0..layout.columns).map(move |column| [column, row]));
        let mut spare = cells.filter(|cell| !layout.cells.contains(cell)).peekable();
        let Some(&first) = spare.peek() else { return Some(layout) };
        // One cell may have a caption.
        let blank = layout.samples(image, first).nth(4)?;
        let is_blank = |texel: Vec4| texel.w == 0.0 || texel.abs_diff_eq(blank, 0.03);
        let marks = spare.flat_map(|cell| layout.samples(image, cell)).filter(|texel| !is_blank(*texel));
        (marks.count() <= 9).then_some(layout)
    }

    fn size(&self, side: u32) -> Size {
        Size::new(self.columns * side, self.rows * side)
    }

    pub fn side(&self, image: &Image) -> u32 {
        image.size.width / self.columns
    }

    /// Nine texels of a cell, away from its edges.
    fn samples(&self, image: &Image, cell: [u32; 2]) -> impl Iterator<Item = Vec4> {
        let side = self.side(image);
        (0..9).map(move |index| {
            let [x, y] = self.place(image, cell, side * (1 + index % 3) / 4, side * (1 + index / 3) / 4);
            image.texel(x, y)
        })
    }

    /// Where the texel `x` from the left of a cell and `y` from its top is, from the image's bottom left.
    fn place(&self, image: &Image, [column, row]: [u32; 2], x: u32, y: u32) -> [u32; 2] {
        let Size { width, height } = image.size;
        [column * width / self.columns + x, height - 1 - (row * height / self.rows + y)]
    }

    fn place_in_face(&self, image: &Image, face: usize, s: u32, t: u32) -> [u32; 2] {
        let last = self.side(image) - 1;
        if face == 5 && self.has_last_upside_down {
            return self.place(image, self.cells[face], last - s, last - t);
        }
        self.place(image, self.cells[face], s, t)
    }

    /// One face as GL takes it, which is with its top row first.
    pub fn face(&self, image: &Image, face: usize) -> Image {
        let side = self.side(image);
        let indices = (0..side).flat_map(|t| (0..side).map(move |s| (s, t))).map(|(s, t)| {
            let [x, y] = self.place_in_face(image, face, s, t);
            y as usize * image.size.width as usize + x as usize
        });
        let texels = match &image.texels {
            Texels::Bytes(texels) => Texels::Bytes(indices.map(|index| texels[index]).collect()),
            Texels::Floats(texels) => Texels::Floats(indices.map(|index| texels[index]).collect()),
        };
        Image { size: Size::new(side, side), texels }
    }

    /// What the cube shows along `way`, blended from four texels of one face.
    pub fn toward(&self, image: &Image, way: Vec3) -> Vec4 {
        let axis = way.abs().max_position();
        let face = 2 * axis + usize::from(way[axis] < 0.0);
        let [middle, across, down] = CUBE_FACES[face];
        let st = Vec2::new(way.dot(across), way.dot(down)) / way.dot(middle) * 0.5 + 0.5;
        let last = self.side(image) - 1;
        let at = (st * self.side(image) as f32 - 0.5).max(Vec2::ZERO);
        let low = at.as_uvec2();
        let texel = |s: u32, t: u32| {
            let [x, y] = self.place_in_face(image, face, s.min(last), t.min(last));
            image.texel(x, y)
        };
        let row = |t| texel(low.x, t).lerp(texel(low.x + 1, t), at.x.fract());
        row(low.y).lerp(row(low.y + 1), at.y.fract())
    }
}
