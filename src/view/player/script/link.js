// The page's address says where a player is, so that a tick can be linked to and outlasts a reload:
// #tick=120, or in a report #r2&tick=120&entity=7.

/** Browsers refuse to change the address many times a second. */
const linkDelayMilliseconds = 100;

let linkTimer = 0;

/** @param {Player} player */
function noteLink(player) {
  clearTimeout(linkTimer);
  linkTimer = setTimeout(() => {
    const {run, cursor, element} = player;
    const place = new URLSearchParams({tick: String(run.keys[cursor.frame])});
    if (cursor.entity) {
      place.set('entity', cursor.entity);
    }
    const section = element.closest('section');
    history.replaceState(null, '', `#${section ? `${section.id}&` : ''}${place}`);
  }, linkDelayMilliseconds);
}

/** @param {Player[]} players */
function followLink(players) {
  const place = new URLSearchParams(location.hash.slice(1));
  const section = [...document.querySelectorAll('section')].find(({id}) => place.has(id));
  const player = players.find(({element}) => !section || section.contains(element));
  const key = Number.parseFloat(place.get('tick') ?? '');
  const entity = place.get('entity') ?? '';
  section?.scrollIntoView();
  if (player?.run.entities.includes(entity)) {
    player.pick(entity);
  }
  if (Number.isFinite(key)) {
    player?.seekKey(key);
  }
  clearTimeout(linkTimer);
}
