//! Runs a shader on numbers at the one point that a [`Setup`] measures, with plain maps.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Mat4, Vec2, Vec3, Vec4, vec3, vec4};

use super::stage::{Setup, Surface, Variation, brightness};
use crate::base::interface::{Size, Stream, Wrap};
use crate::lang::binding::{Role, Space};
use crate::lang::glsl::machine::{Inputs, Program, Run};
use crate::lang::glsl::name::Name;
use crate::model::params::{Params, Pose};
use crate::render::compose::{Scene, Shot, stream, with_uniforms};
use crate::render::document::Document;

/// The picture that the point is in the middle of.
const SIZE: Size = Size::new(9, 9);
/// The distance on the surface from one pixel to the next.
const PIXEL: f32 = 0.02;
/// How far the vertices of a leaning facet are from its middle, and how far their normals lean.
const LEAN: f32 = 0.6;

/// A point of a surface, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub position: Vec3,
    pub normal: Vec3,
    /// The way that the first texture coordinate grows.
    pub tangent: Vec3,
}

impl Point {
    pub fn of(surface: Surface) -> Self {
        match surface {
            Surface::Patch | Surface::Sphere(_) => Self { position: Vec3::ZERO, normal: Vec3::Z, tangent: Vec3::X },
            Surface::Facet { .. } => {
                let normal = vec3(0.2, 0.6, 0.75).normalize();
                // The facet's light lies along the tangent, and a little against the bitangent.
                let tangent = vec3(-0.95, 0.1, 0.1).reject_from(normal).normalize();
                Self { position: vec3(0.31, -0.17, 0.23), normal, tangent }
            }
        }
    }

    pub fn bitangent(self) -> Vec3 {
        self.normal.cross(self.tangent)
    }
}

impl Setup {
    /// The light and the eye are in front of the facet and near its highlight, and a spotlight points just beside it.
    pub fn facet(light: usize, placement: Mat4) -> Self {
        let surface = Surface::Facet { placement, leans: false };
        let position = vec3(-0.75, 1.25, 1.7);
        let direction = (Point::of(surface).position + vec3(0.05, 0.06, -0.02) - position).normalize();
        let pose = Pose { position: Some(position), direction: Some(direction) };
        Self { pose, eye: vec3(2.1, 1.1, 2.4), surface, ..Self::new(light, Vec3::Z, Vec3::Z) }
    }

    pub fn placement(&self) -> Mat4 {
        match self.surface {
            Surface::Patch => Mat4::IDENTITY,
            Surface::Sphere(placement) | Surface::Facet { placement, .. } => placement,
        }
    }
}

pub struct PointMeter {
    pub document: Document,
    program: Program,
    runs: RefCell<Vec<(Setup, Option<Rc<Run>>)>>,
}

impl PointMeter {
    /// It is `None` for a shader that draws no model, or that cannot be followed.
    pub fn new(document: &Document) -> Option<Self> {
        let pipeline = document.pipeline.as_ref().filter(|pipeline| pipeline.draws_model())?;
        let program = pipeline.main().analysis.for_machine()?;
        Some(Self { document: document.clone(), program, runs: RefCell::default() })
    }

    /// From now on, it measures with the settings of `document`, which has the same code.
    pub fn take_settings(&mut self, document: Document) {
        self.document = document;
        self.runs.get_mut().clear();
    }

    /// The run is kept for whoever asks for the same again.
    pub fn run(&self, setup: Setup) -> Option<Rc<Run>> {
        if let Some((_, known)) = self.runs.borrow().iter().find(|(own, _)| *own == setup) {
            return known.clone();
        }
        let run = self.run_once(setup).map(Rc::new);
        self.runs.borrow_mut().push((setup, run.clone()));
        run
    }

    pub fn run_once(&self, setup: Setup) -> Option<Run> {
        let staged = setup.applied(&self.document);
        let scene = staged.scene()?;
        with_uniforms(scene, Shot::plain(SIZE), |numbers| {
            let params = &scene.pipeline.params;
            let uniform = |name: &str| params.get(name).map(numbers);
            let feed = |shift| Feed { scene, params, setup, uniform: &uniform, shift };
            if !self.program.has_derivatives {
                return self.program.run(&feed(Vec3::ZERO), None);
            }
            // The pixels beside the point see the same plane, along the same line of sight.
            let point = Point::of(setup.surface);
            let sight = point.position - setup.eye;
            let from_view = scene.rig().to_space(Some(Space::View)).inverse();
            let [right, up] = [Vec3::X, Vec3::Y].map(|axis| {
                let across = from_view.transform_vector3(axis) * PIXEL;
                self.program.run(&feed(across - sight * across.dot(point.normal) / sight.dot(point.normal)), None)
            });
            self.program.run(&feed(Vec3::ZERO), Some(&[right?, up?]))
        })
    }

    pub fn color(&self, setup: Setup) -> Option<Vec3> {
        Some(self.run(setup)?.color().truncate()).filter(|color| color.is_finite())
    }

    pub fn brightness(&self, setup: Setup) -> Option<f32> {
        self.color(setup).map(brightness)
    }

    /// How much brighter the first setup is than the second.
    pub fn gain(&self, [first, second]: [Setup; 2]) -> Option<f32> {
        Some(self.brightness(first)? - self.brightness(second)?)
    }
}

struct Feed<'f> {
    scene: Scene<'f>,
    params: &'f Params,
    setup: Setup,
    uniform: &'f dyn Fn(&str) -> Option<Vec<f64>>,
    /// The point is moved by this along the surface.
    shift: Vec3,
}

impl Inputs for Feed<'_> {
    fn uniform(&self, name: &str) -> Option<Vec<f64>> {
        (self.uniform)(name)
    }

    fn corners(&self) -> usize {
        if matches!(self.setup.surface, Surface::Facet { leans: true, .. }) { 2 } else { 1 }
    }

    fn attribute(&self, name: &str, corner: usize) -> Vec4 {
        let Some(attribute) = self.params.attributes.iter().find(|own| *own.name == *name) else { return Vec4::W };
        let point = Point::of(self.setup.surface);
        let side = if self.corners() == 1 { 0.0 } else { [-LEAN, LEAN][corner] };
        let offset = self.shift + side * point.bitangent();
        let normal = (point.normal + side * point.bitangent()).normalize();
        let placement = self.setup.placement();
        let to_model = placement.inverse();
        let along = |direction| to_model.transform_vector3(direction).normalize().extend(1.0);
        match stream(attribute) {
            Stream::Position => to_model * (point.position + offset).extend(1.0),
            Stream::Normal => placement.transpose().transform_vector3(normal).normalize().extend(1.0),
            Stream::Tangent => along(point.tangent),
            Stream::Bitangent => along(normal.cross(point.tangent)),
            Stream::Uv => vec4(0.53 + offset.dot(point.tangent), 0.47 + offset.dot(point.bitangent()), 0.0, 1.0),
            Stream::Color => Vec4::ONE,
            Stream::Constant(value) => value.into(),
        }
    }

    fn texel(&self, sampler: &str, place: Vec4) -> Vec4 {
        let grey = |level: f32| Vec3::splat(level).extend(1.0);
        let Some(param) = self.params.get(sampler) else { return grey(0.7) };
        let (metallic, roughness, color) = match self.setup.variation {
            Variation::Material { metallic, roughness, albedo } => (metallic, roughness, grey(albedo)),
            _ => (0.0, 0.5, vec4(0.8, 0.7, 0.6, 1.0)),
        };
        // Where a uniform gives the quantity as well, the map is a factor on it.
        let factor = |role, level| if self.params.has(role) { 1.0 } else { level };
        let (metallic, roughness) = (factor(Role::Metallic, metallic), factor(Role::Roughness, roughness));
        let name = Name::new(sampler);
        match (param.role(), self.setup.variation) {
            _ if name.fits("metal* rough*") || name.has("orm|arm|mra") => vec4(1.0, roughness, metallic, 1.0),
            // Some shaders take the first component from alpha.
            (Role::NormalMap, Variation::Bumped) => vec4(0.65, 0.5, 0.977, 0.65),
            (Role::NormalMap, _) => vec4(0.5, 0.5, 1.0, 0.5),
            (Role::ShadowMap, Variation::Shadowed(depth)) => grey(depth),
            (Role::ShadowMap | Role::OcclusionMap, _) => Vec4::ONE,
            (Role::MetallicMap, _) => grey(metallic),
            (Role::RoughnessMap, _) => grey(roughness),
            (Role::EmissionMap | Role::HeightMap, _) => grey(0.0),
            (Role::EnvironmentMap | Role::IrradianceMap, _) => grey(0.1),
            (Role::RampMap | Role::BrdfMap, _) => {
                let (image, _) = self.scene.image(param, &self.scene.chief_part().material);
                image.blended(Vec2::new(place.x, place.y), [Wrap::Clamp; 2])
            }
            _ => color,
        }
    }
}
