//! Decides, at the end of each of the program's command buffers, which images to copy.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use super::commands::CommandBuffer;
use super::content::{Company, Fate, Frame, Placement, Read, Shot};
use super::copier::{Capture, Copier, Insertion, Request, bar};
use super::driver::Driver;
use super::flow::{CREDIT, Flow, Stretch};
use super::images::{Surface, SurfaceKey, View};
use super::journal::Journal;
use super::missing::{Missing, Taken};
use super::routes::MOST_FRAMES;
use super::store::Store;
use super::tracks::Tracks;
use super::vk::Dispatchable;

/// The longest that the program is held up for the layer's copies: at its first picture, and at its end.
const PATIENCE: Duration = Duration::from_secs(2);
/// How often a picture that has left the device may be taken again, as overlays are added to it.
const RETAKES_AFTER_LEAVING: u32 = 8;

/// In the order in which they are dropped.
pub struct Camera {
    pub flow: Flow,
    /// `None` where no pictures are taken.
    pub copier: Option<Copier>,
    store: Option<Store>,
}

/// Takes the pictures of one stretch. Each image is copied once, as the stretch leaves it.
struct Taker<'a> {
    tracks: &'a Tracks,
    insertion: Option<Insertion<'a>>,
    /// Why nothing may be copied.
    ban: Option<Missing>,
    taken: HashMap<(SurfaceKey, Option<usize>), Taken<Rc<Capture>>>,
}

impl Camera {
    pub fn new(driver: &Driver, folder: Option<PathBuf>) -> Self {
        let copier = driver.abilities.takes_pictures.then(|| Copier::new(driver)).flatten();
        Self { flow: Flow::default(), copier, store: folder.map(Store::new) }
    }

    /// Gives the command buffer that must follow `buffer`, which has been walked. `ban` says why it may copy nothing.
    pub fn settle(
        &mut self,
        buffer: &CommandBuffer,
        (queue, ban): (Dispatchable, Option<Missing>),
        driver: &Driver,
        journal: &mut Journal,
    ) -> Option<Dispatchable> {
        let Flow { tracks, routes, stretch, stretch_number, credits, is_suspended: false, .. } = &mut self.flow else {
            return None;
        };
        let stretch = std::mem::take(stretch);
        *stretch_number += 1;
        let ban = ban.or(self.copier.is_none().then_some(if self.store.is_some() {
            Missing::Failed
        } else {
            Missing::NotKept
        }));
        let insertion = self.copier.as_mut().map(|copier| copier.insertion(driver, queue, buffer.family));
        let mut taker = Taker { tracks, insertion, ban, taken: HashMap::new() };

        let frames = taker.choose(&stretch);
        frames.iter().flat_map(|frame| &frame.planes).filter(|it| !it.is_past.get()).for_each(|it| taker.plane(it));
        // Planes that no pass has converted yet may be by the end of the frame, when it is too late to copy them.
        let is_held = |read: &&Rc<Read>| Rc::strong_count(read) > 1 && !read.is_converted.get();
        let held = Vec::from_iter(stretch.reads.iter().filter(is_held).filter(|it| credits.get(&it.pass) != Some(&0)));
        held.iter().for_each(|read| taker.plane(read));
        for pass in BTreeSet::from_iter(held.iter().map(|read| read.pass)) {
            *credits.entry(pass).or_insert(CREDIT) -= 1;
        }
        stretch.reads.iter().for_each(|read| read.is_past.set(true));

        taker.shoot(&stretch, &frames);
        frames.into_iter().for_each(|frame| routes.follow(frame, taker.insertion.is_some(), journal));
        stretch.routes.iter().for_each(|&route| routes.count_frame(route));
        taker.insertion?.finish(&buffer.held)
    }

    pub fn collect(&mut self, journal: &mut Journal) {
        self.flow.routes.collect(self.store.as_mut(), journal);
        self.copier.iter_mut().for_each(|copier| copier.retire(Duration::ZERO));
    }

    pub fn wait_and_collect(&mut self, journal: &mut Journal) {
        self.copier.iter_mut().for_each(|copier| copier.retire(PATIENCE));
        self.collect(journal);
    }

    fn frames_in(&self, surface: &Surface) -> impl Iterator<Item = &Rc<Frame>> {
        self.flow.tracks.get(surface).into_iter().flat_map(|track| &track.content.frames).map(|(frame, _)| frame)
    }

    /// A program may show one frame and then sleep until it is killed, so a route's first is waited for.
    pub fn present(&mut self, surfaces: &[Surface], journal: &mut Journal) {
        surfaces.iter().flat_map(|surface| self.frames_in(surface)).for_each(|frame| frame.retakes.set(0));
        if self.flow.routes.lacks_a_first_frame() { self.wait_and_collect(journal) } else { self.collect(journal) }
    }

    /// The host has copied from this image itself.
    pub fn read_by_host(&mut self, surface: &Surface, journal: &mut Journal) {
        for frame in self.frames_in(surface) {
            if let Some(last) = frame.last.borrow_mut().as_mut().filter(|it| it.surface.key() == surface.key()) {
                last.fate = Fate::ReadBack;
                frame.is_changed.set(true);
            }
        }
        self.collect(journal);
    }
}

impl Taker<'_> {
    /// `view` is that through which a video is read.
    fn capture(&mut self, surface: &Surface, view: Option<&View>) -> Taken<Rc<Capture>> {
        let key = (surface.key(), view.and_then(|view| view.plane));
        if let Some(known) = self.taken.get(&key) {
            return known.clone();
        }
        self.ban.or(bar(&surface.image)).map_or(Ok(()), Err)?;
        let (track, insertion) = self.tracks.get(surface).zip(self.insertion.as_mut()).ok_or(Missing::Failed)?;
        // Its memory may have passed to another image, which even a change of its layout could damage.
        let mut later =
            self.tracks.iter().filter(|it| it.version > track.used && it.surface.image.serial != surface.image.serial);
        let capture = match () {
            () if track.is_released => Err(Missing::Released),
            () if later.any(|it| insertion.overlap(&it.surface.image, &surface.image)) => Err(Missing::Overwritten),
            () => insertion.capture(&Request { surface, layouts: track.layouts, is_split: track.is_split, view }),
        };
        self.taken.entry(key).or_insert(capture).clone()
    }

    fn is_intact(&self, read: &Read) -> bool {
        read.is_past.get() || self.tracks.get(&read.surface).is_some_and(|track| track.version == read.version)
    }

    fn plane(&mut self, read: &Read) {
        let is_intact = self.is_intact(read);
        read.capture.get_or_init(|| {
            if is_intact { self.capture(&read.surface, Some(&read.view)) } else { Err(Missing::Overwritten) }
        });
    }

    /// Of each route's frames, the last few that can still be copied, or else the very last.
    fn choose(&self, stretch: &Stretch) -> Vec<Rc<Frame>> {
        let images = stretch.images.values().filter_map(|(surface, ..)| self.tracks.get(surface));
        let shown = BTreeSet::from_iter(images.flat_map(|track| &track.content.frames).map(|(frame, _)| frame.id));
        let is_whole = |frame: &Frame| shown.contains(&frame.id) && frame.planes.iter().all(|it| self.is_intact(it));
        let mut by_route: BTreeMap<usize, Vec<&Rc<Frame>>> = BTreeMap::new();
        stretch.frames.iter().rev().for_each(|frame| by_route.entry(frame.route).or_default().push(frame));
        let mut chosen = Vec::new();
        for mut frames in by_route.into_values() {
            frames.sort_by_key(|frame| !is_whole(frame));
            let count = frames.iter().filter(|frame| is_whole(frame)).count().clamp(1, MOST_FRAMES);
            frames.drain(count..).for_each(|frame| frame.retakes.set(0));
            chosen.extend(frames.into_iter().rev().cloned());
        }
        chosen
    }

    fn shot(&mut self, surface: &Surface, placement: Placement, fate: Fate) -> Shot {
        Shot { surface: surface.clone(), placement, fate, capture: self.capture(surface, None) }
    }

    /// Takes the first picture of each frame that has just got one, and the last picture so far of each that has moved.
    fn shoot(&mut self, stretch: &Stretch, new: &[Rc<Frame>]) {
        let tracks = self.tracks;
        let mut latest: BTreeMap<u64, (&Rc<Frame>, &Surface, Placement, Fate)> = BTreeMap::new();
        let mut images = Vec::from_iter(stretch.images.values());
        images.sort_by_key(|(_, _, order)| *order);
        for (surface, fate, _) in images {
            let frames = tracks.get(surface).into_iter().flat_map(|track| &track.content.frames);
            for (frame, placement) in frames.filter(|(frame, _)| frame.is_followed()) {
                let known = latest.get(&frame.id).map(|(_, surface, placement, fate)| rank(surface, placement, *fate));
                if known.is_none_or(|known| rank(surface, placement, *fate) >= known) {
                    latest.insert(frame.id, (frame, surface, *placement, *fate));
                }
            }
        }
        for frame in new.iter().chain(latest.values().map(|(frame, ..)| *frame)) {
            let (Some((surface, passes)), None) = (frame.first_place.get(), frame.first.get()) else { continue };
            let placement = tracks.get(surface).and_then(|track| track.content.placement_of(frame));
            match placement.filter(|it| it.passes == *passes).zip(stretch.images.get(&surface.key())) {
                Some((placement, (_, fate, _))) => _ = frame.first.set(self.shot(surface, placement, *fate)),
                None => frame.loss.set(bar(&surface.image).unwrap_or(Missing::Overwritten)),
            }
        }
        for (frame, surface, placement, fate) in latest.into_values() {
            let known = frame.last.borrow().as_ref().map(|it| rank(&it.surface, &it.placement, it.fate));
            if known.is_none_or(|known| rank(surface, &placement, fate) >= known) {
                frame.last.replace(Some(self.shot(surface, placement, fate)));
                frame.is_changed.set(true);
            }
            let most = if fate == Fate::Kept { u32::MAX } else { RETAKES_AFTER_LEAVING };
            frame.retakes.set((frame.retakes.get() - 1).min(most));
        }
    }
}

/// Which image is a frame's last picture, the least first. Among equals it is the one written last.
fn rank(surface: &Surface, placement: &Placement, fate: Fate) -> (Fate, bool, bool, bool) {
    (fate, bar(&surface.image).is_none(), surface.level == 0, placement.company != Company::Videos)
}
