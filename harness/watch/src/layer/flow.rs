//! Follows videos from image to image through the commands that are submitted.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::area::{Area, Window};
use super::commands::{BindPoint, CommandBuffer, Draw};
use super::content::{Company, Content, Fate, Frame, Placement, Read};
use super::images::{Role, Surface, SurfaceKey, is_rgb};
use super::json::object;
use super::missing::Missing;
use super::recorder::Recorder;
use super::routes::Routes;
use super::shapes::{Shape, frames_among, planes_of};
use super::snapshot::{Access, Reader, Snapshot, snapshots};
use super::steps::{Operand, Step};
use super::table::identity;
use super::tracks::Tracks;
use super::vk::layout::{READ_ONLY_OPTIMAL, SHADER_READ_ONLY_OPTIMAL};

/// How many of a route's frames in one command buffer are followed: the last ones, since earlier ones get overwritten.
const MOST_CANDIDATES: usize = 8;
/// How often a frame's last picture may be taken, as it goes through command buffers.
const MOST_RETAKES: u32 = 64;
/// For how many command buffers a pass has its planes copied, before it is known whether they are needed.
pub const CREDIT: u32 = 4;

/// What has happened since the layer could last put a command buffer of its own between the program's.
#[derive(Default)]
pub struct Stretch {
    pub reads: Vec<Rc<Read>>,
    /// The routes that have converted a frame.
    pub routes: BTreeSet<usize>,
    /// The frames that are due.
    pub frames: Vec<Rc<Frame>>,
    /// The images that have been written or read back with such frames in them, each with its place in that order.
    pub images: BTreeMap<SurfaceKey, (Surface, Fate, usize)>,
    touches: usize,
}

#[derive(Default)]
pub struct Flow {
    pub tracks: Tracks,
    pub routes: Routes,
    pub stretch: Stretch,
    pub stretch_number: u64,
    /// By pass. One that is not here has its whole credit.
    pub credits: HashMap<u64, u32>,
    pub is_suspended: bool,
    targets: Vec<Operand>,
    render_area: Option<Area>,
}

/// A draw that is being followed.
struct Pass<'a> {
    stages: Vec<Snapshot<'a>>,
    identity: u64,
    use_id: Option<usize>,
}

/// A frame's planes, and whether one pass reads them all itself.
struct Planes {
    reads: Vec<Rc<Read>>,
    is_direct: bool,
}

impl Flow {
    /// `uses` has the use of each of the command buffer's draws.
    pub fn walk(&mut self, buffer: &CommandBuffer, uses: &[Option<usize>], reader: Reader, recorder: &mut Recorder) {
        let mut draws = buffer.draws.iter().zip(uses);
        for step in &buffer.steps {
            match step {
                Step::Draw => draws.next().into_iter().for_each(|(draw, &id)| self.draw(draw, id, reader, recorder)),
                Step::Targets(targets, area) => (self.targets, self.render_area) = (targets.clone(), Some(*area)),
                Step::Transfer { from, to, area } => {
                    let source = &self.tracks.note_use(from).content;
                    let mut inputs = Content::default();
                    inputs.mix(source);
                    inputs.planes = source.planes.clone();
                    self.tracks.erase(to, *area);
                    self.write(to, Window::of(*area), &inputs);
                }
                Step::Overwrite(operand, area) => self.tracks.erase(operand, *area),
                Step::ClearTarget(index, area) => {
                    self.targets.get(*index).into_iter().for_each(|it| self.tracks.erase(it, *area))
                }
                Step::ReadBack(operand) => {
                    self.tracks.note_use(operand);
                    self.touch(&operand.surface, Fate::ReadBack);
                }
                Step::Leave(operand) => _ = self.tracks.note_use(operand),
                Step::Barrier(barrier) => self.tracks.pass_barrier(barrier, buffer.family),
                Step::Suspend(is_suspended) => self.is_suspended = *is_suspended,
            }
        }
        self.targets.clear();
    }

    fn touch(&mut self, surface: &Surface, fate: Fate) {
        if self.tracks.get(surface).is_some_and(|track| !track.content.frames.is_empty()) {
            self.stretch.touches += 1;
            let (_, known, order) =
                self.stretch.images.entry(surface.key()).or_insert_with(|| (surface.clone(), fate, 0));
            (*known, *order) = (if fate > *known { fate } else { *known }, self.stretch.touches);
        }
    }

    fn placement(&self, window: Window, format: i32) -> Placement {
        Placement { window, company: Company::Alone, passes: 0, format, stretch: self.stretch_number }
    }

    fn write(&mut self, to: &Operand, window: Window, inputs: &Content) {
        let (placement, image) = (self.placement(window, to.format), &to.surface.image);
        let content = self.tracks.note_write(to);
        // A frame's way ends where its RGB is turned into something else.
        if !is_rgb(to.format) {
            *content = Content::default();
            return content.planes.clone_from(&inputs.planes);
        }
        content.receive(inputs, placement, to.surface.size());
        // A multisampled image cannot be copied, and what it is resolved to stands for it.
        for (frame, earlier) in inputs.frames.iter().filter(|_| !image.is_multisampled) {
            frame.first_place.get_or_init(|| (to.surface.clone(), earlier.passes + 1));
        }
        let fate = match () {
            () if image.is_multisampled => return,
            () if image.colour_space.is_some() => Fate::Presented,
            () if image.is_external => Fate::Exported,
            () if image.is_seen_by_host() => Fate::ReadBack,
            () => Fate::Kept,
        };
        self.touch(&to.surface, fate);
    }

    /// An element of an array may be one that the shader does not choose, and that is in use elsewhere.
    fn is_fit(&self, access: &Access) -> bool {
        let alike = |layout| if layout == READ_ONLY_OPTIMAL { SHADER_READ_ONLY_OPTIMAL } else { layout };
        let (Operand { surface, layout, .. }, plane) = (&access.operand, access.view.plane.unwrap_or(0));
        let is_ready = self.tracks.get(surface).is_none_or(|track| {
            !track.is_released
                && track.layouts[plane].zip(*layout).is_none_or(|(own, given)| alike(own) == alike(given))
        });
        access.array.is_none() || (is_ready && !self.targets.iter().any(|it| it.surface.key() == surface.key()))
    }

    fn draw(&mut self, draw: &Draw, use_id: Option<usize>, reader: Reader, recorder: &mut Recorder) {
        let stages = Vec::from_iter(snapshots(draw, reader));
        let mut accesses = Vec::from_iter(stages.iter().flat_map(Snapshot::accesses));
        for access in accesses.iter_mut().filter(|it| !it.has_sure_layout) {
            let own =
                self.tracks.get(&access.operand.surface).and_then(|it| it.layouts[access.view.plane.unwrap_or(0)]);
            access.operand.layout = own.or(access.operand.layout);
        }
        accesses.retain(|access| self.is_fit(access));
        let identity = stages.iter().fold(0, |sum: u64, it| sum.wrapping_add(it.stage.identity));
        let pass = Pass { stages, identity, use_id };
        let (mut inputs, videos) = self.inputs(&pass, &accesses);

        let is_graphics = draw.point == BindPoint::Graphics;
        let stored = Vec::from_iter(accesses.iter().filter(|it| it.writes));
        let in_arrays = Vec::from_iter(stored.iter().filter(|it| it.array.is_some() && is_rgb(it.operand.format)));
        let is_chosen = in_arrays.len() > 1;
        let mut outputs = if is_graphics { self.targets.clone() } else { Vec::new() };
        let target_count = outputs.len();
        outputs.extend(stored.iter().map(|it| it.operand.clone()));
        if !videos.is_empty() && (outputs.is_empty() || outputs.iter().any(|it| is_rgb(it.format))) {
            let loss = if is_chosen {
                Missing::Ambiguous
            } else if outputs.is_empty() {
                Missing::NoImage
            } else {
                Missing::Overwritten
            };
            for (index, planes) in videos.iter().enumerate() {
                self.convert(&pass, (index, planes), loss, &mut inputs, recorder);
            }
        }
        if !inputs.videos.is_empty() {
            inputs.planes.clear();
        }
        let scissor = [draw.window.scissor, self.render_area].into_iter().flatten().reduce(Area::within);
        for (index, output) in outputs.iter().enumerate() {
            match () {
                () if index < target_count => self.write(output, Window { scissor, ..draw.window }, &inputs),
                () if is_chosen => self.tracks.erase(output, Area::whole(output.surface.size())),
                () => self.write(output, Window::default(), &inputs),
            }
        }
        // Of several outputs, the first is the picture.
        outputs
            .first()
            .filter(|it| outputs.len() > 1 && !it.surface.image.is_multisampled)
            .inspect(|it| self.touch(&it.surface, Fate::Kept));
    }

    /// All that a pass reads, and the frames whose planes are among it.
    fn inputs(&mut self, pass: &Pass, accesses: &[Access]) -> (Content, Vec<Planes>) {
        let (mut inputs, mut direct) = (Content::default(), Vec::new());
        for Access { view, operand, array, .. } in accesses.iter().filter(|it| it.reads) {
            let read = (view.role != Role::Ordinary).then(|| Read {
                surface: operand.surface.clone(),
                view: view.clone(),
                version: self.tracks.note_use(operand).version,
                pass: pass.identity,
                use_id: pass.use_id,
                array: *array,
                is_converted: Cell::new(false),
                is_past: Cell::new(false),
                capture: OnceCell::new(),
            });
            let content = self.tracks.get(&operand.surface).map(|track| &track.content);
            let earlier = content.map_or(&[][..], |content| &content.planes);
            let read = read.map(Rc::new);
            direct.extend(read.clone().map(|read| (read, earlier.is_empty())));
            inputs.planes.extend(earlier.iter().cloned());
            inputs.planes.extend(read.filter(|it| earlier.is_empty() && it.view.role != Role::Video));
            content.filter(|_| view.role == Role::Ordinary).inspect(|content| inputs.mix(content));
        }
        self.stretch.reads.extend(direct.iter().map(|(read, _)| read.clone()));
        // A plane that a pass has filtered belongs with others that have been, and not with those as they came.
        let among =
            |is_fresh| frames_of(&Vec::from_iter(direct.iter().filter(|it| it.1 == is_fresh).map(|it| it.0.clone())));
        let (found, is_direct) = match [among(true), among(false)].concat() {
            none if none.is_empty() => (frames_of(&inputs.planes), false),
            found => (found, true),
        };
        (inputs, without_alternatives(found).into_iter().map(|reads| Planes { reads, is_direct }).collect())
    }

    /// The pass turns these planes into RGB.
    fn convert(
        &mut self,
        pass: &Pass,
        (index, planes): (usize, &Planes),
        loss: Missing,
        inputs: &mut Content,
        recorder: &mut Recorder,
    ) {
        let Some(stage) = pass.stages.last() else { return };
        let reads = &planes.reads;
        reads.iter().for_each(|read| read.is_converted.set(true));
        let use_id = pass.use_id.filter(|_| planes.is_direct);
        let describe = |id: usize| {
            let earlier = BTreeSet::from_iter(reads.iter().filter_map(|it| it.use_id).filter(|it| Some(*it) != use_id));
            object! {
                id: id, command: stage.draw.command, pipeline: stage.program.name, module_name: stage.module.name,
                stage: stage.stage.flag, draw: use_id, earlier_draws: Vec::from_iter(earlier),
            }
        };
        let views = reads.iter().fold(0, |sum: u64, it| sum.wrapping_add(it.view.identity));
        if self.routes.is_empty() {
            recorder.describe_device(stage.reader.driver);
        }
        let route =
            self.routes.id_of(identity((pass.identity, use_id, index, views)), &mut recorder.journal, &describe);
        let id = identity((route, self.stretch_number, reads[0].surface.key(), reads[0].version));
        inputs.add_video(id);
        let Some(route) = route else { return };
        self.stretch.routes.insert(route);
        let Some(number) = self.routes.due(route) else { return };
        if reads.iter().any(|read| read.is_past.get() && read.capture.get().is_none()) {
            self.credits.extend(reads.iter().map(|read| (read.pass, CREDIT)));
            if self.routes.delay(route) {
                return;
            }
        }
        let frames = &mut self.stretch.frames;
        let frame = frames.iter().find(|frame| frame.id == id).cloned().unwrap_or_else(|| {
            let own = Vec::from_iter(frames.iter().enumerate().filter(|(_, it)| it.route == route).map(|(at, _)| at));
            if own.len() == MOST_CANDIDATES {
                frames.remove(own[0]).retakes.set(0);
            }
            let frame = Rc::new(Frame {
                id,
                route,
                number,
                values: use_id.and_then(|id| recorder.values_of(&pass.stages, id)),
                planes: reads.clone(),
                first_place: OnceCell::new(),
                first: OnceCell::new(),
                last: RefCell::new(None),
                loss: Cell::new(loss),
                retakes: Cell::new(MOST_RETAKES),
                is_changed: Cell::new(true),
            });
            frames.push(frame.clone());
            frame
        });
        inputs.frames.push((frame, self.placement(Window::default(), 0)));
    }
}

/// The planes of each whole frame among these.
fn frames_of(reads: &[Rc<Read>]) -> Vec<Vec<Rc<Read>>> {
    let mut seen = BTreeSet::new();
    let reads = Vec::from_iter(reads.iter().filter(|it| seen.insert((it.surface.key(), it.view.plane))));
    let mut frames = Vec::new();
    for &read in &reads {
        let (key, count) = (read.surface.key(), planes_of(read.surface.image.format, [2, 2]).len());
        let plane = |index| {
            reads.iter().find(|it| it.surface.key() == key && it.view.plane == Some(index)).map(|&it| it.clone())
        };
        match read.view.role {
            Role::Video => frames.push(vec![read.clone()]),
            Role::Plane if read.view.plane == Some(0) && count > 0 => {
                frames.extend((0..count).map(plane).collect::<Option<_>>())
            }
            _ => {}
        }
    }
    let shape =
        |it: &&Rc<Read>| Shape::of(it.view.format, it.surface.size()).filter(|_| it.view.role == Role::LoosePlane);
    let loose = frames_among(&Vec::from_iter(reads.iter().map(shape)));
    frames.extend(loose.iter().map(|indices| indices.iter().map(|&at| reads[at].clone()).collect()));
    frames
}

/// Of the frames in one array, or in the layers of one view, the shader chooses one. The first then stands for it, and
/// none is copied.
fn without_alternatives(frames: Vec<Vec<Rc<Read>>>) -> Vec<Vec<Rc<Read>>> {
    let mut distinct: Vec<Vec<Rc<Read>>> = Vec::new();
    let give_up = |frame: &[Rc<Read>]| frame.iter().for_each(|read| _ = read.capture.set(Err(Missing::Ambiguous)));
    for frame in frames {
        if frame.iter().any(|read| read.view.has_several_layers()) {
            give_up(&frame);
        }
        match distinct.iter().find(|known| known[0].array.is_some() && known[0].array == frame[0].array) {
            Some(known) => [known, &frame].into_iter().for_each(|it| give_up(it)),
            None => distinct.push(frame),
        }
    }
    distinct
}
