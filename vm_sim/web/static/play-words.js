// The words of the Play screen, in English and in French. A language model wrote the French.
// A choice's blanks are those of `_meaning` in playing.py.
const PHRASES = {
  new_game: ["New game", "Nouvelle partie"],
  who_plays: ["Who is playing?", "Qui joue ?"],
  about_setup: [
    "Any mix of people and bots, on this one screen. Nobody sees another's cards.",
    "Des joueurs et des robots, sur un seul écran. Personne ne voit les cartes des autres.",
  ],
  seat: ["Player {number}", "Joueur {number}"],
  name: ["Name", "Prénom"],
  person: ["A person", "Une personne"],
  child: ["Bot: child", "Robot : enfant"],
  allrounder: ["Bot: regular", "Robot : habitué"],
  champion: ["Bot: strong", "Robot : fort"],
  expert: ["Bot: expert (learns first)", "Robot : expert (il apprend d’abord)"],
  add_seat: ["Add a player", "Ajouter un joueur"],
  remove_seat: ["Remove player {number}", "Retirer le joueur {number}"],
  start: ["Start the game", "Commencer la partie"],
  back: ["Back to the game", "Revenir à la partie"],
  waiting: ["One moment…", "Un instant…"],
  round: ["Round {number}", "Manche {number}"],
  older_rules: [
    "The rules have changed since this game began. Start a new game to try them.",
    "Les règles ont changé depuis le début de cette partie. Commencez-en une autre pour les essayer.",
  ],
  pass: ["Pass the screen to {who}", "Passez l’écran à {who}"],
  look_away: ["Everybody else, look away.", "Les autres, ne regardez pas."],
  reveal: ["I am {who}: show my cards", "Je suis {who} : voir mes cartes"],
  skip: ["Skip", "Passer"],
  playing: ["{who} is playing…", "{who} joue…"],
  ask_prepare: ["{who}, what do you do before you sail?", "{who}, que faites-vous avant de naviguer ?"],
  ask_sail: ["{who}, you may sail {spin}. Where to?", "{who}, vous pouvez avancer de {spin}. Où allez-vous ?"],
  ask_guess: ["{who}, which token has Kuro drawn?", "{who}, quel jeton Kuro a-t-il tiré ?"],
  ask_give_up: ["{who}, which token do you part with?", "{who}, quel jeton cédez-vous ?"],
  ask_take: ["{who}, which token do you take?", "{who}, quel jeton prenez-vous ?"],
  ask_mirror: ["{who}, do you play your Mirror?", "{who}, jouez-vous votre Miroir ?"],
  ask_choose: ["{who}, what do you choose?", "{who}, que choisissez-vous ?"],
  stop: ["Spin and sail", "Tourner la roulette et naviguer"],
  sit_out: ["Sit out the Storm", "Laisser passer la Tempête"],
  card: ["Buy a card", "Acheter une carte"],
  meat: ["Buy meat", "Acheter de la viande"],
  launcher: ["Buy a launcher", "Acheter un lanceur"],
  launch: ["Launch {name}", "Lancer {name}"],
  launch_all: ["Launch the whole crew", "Lancer tout l’équipage"],
  play: ["Play {name}", "Jouer {name}"],
  play_on: ["Play {name} on {on}", "Jouer {name} sur {on}"],
  use: ["{name}", "{name}"],
  use_on: ["{name}, on {on}", "{name}, sur {on}"],
  option: ["{name}", "{name}"],
  nothing: ["Do nothing", "Ne rien faire"],
  land: ["Land on island {number}", "Accoster l’île {number}"],
  head: ["Head for island {number}", "Se diriger vers l’île {number}"],
  ship: ["Head for the ship", "Se diriger vers le navire"],
  near: [
    "Press a lit island on the board, or its number, to land on it.",
    "Touchez une île éclairée, ou son numéro, pour y accoster.",
  ],
  near_aiming: [
    "Press a lit island, or its number. Under each is your chance to hit the ship from there.",
    "Touchez une île éclairée, ou son numéro. Dessous : votre chance d’atteindre le navire depuis cette île.",
  ],
  far: ["Out of reach: head for one, and wait at sea.", "Hors de portée : visez une île, et attendez en mer."],
  guess: ["{name}", "{name}"],
  give_up: ["Give up {name}", "Céder {name}"],
  give_on: ["Give {name} to {on}", "Donner {name} à {on}"],
  take_on: ["Take {name} from {on}", "Prendre {name} à {on}"],
  mirror_on: ["Turn {name} back on {on}", "Renvoyer {name} à {on}"],
  accept_on: ["Accept {name}", "Subir {name}"],
  chance: ["{chance} to hit", "{chance} de réussite"],
  from_there: ["From there, {chance} to hit", "De là, {chance} de réussite"],
  in_bag: ["{in_bag} in the bag", "{in_bag} dans le sac"],
  hint: ["Hint", "Conseil"],
  hinted: [
    "★ is what the expert would do. Each figure is its estimate of your chance of winning.",
    "★ : le choix de l’expert. Chaque chiffre est son estimation de vos chances de gagner.",
  ],
  undo: ["Undo", "Annuler"],
  rules: ["Rules", "Règles"],
  assumed: [
    "This ending is assumed, as our rulebook breaks off before it.",
    "Cette fin est une hypothèse : notre règle s’interrompt avant.",
  ],
  a_turn: [
    "In your turn, buy, play cards and launch, as you like. Then spin, sail, and explore the island on which you land.",
    "À votre tour, achetez, jouez des cartes et lancez, à votre guise. Puis tournez la roulette, naviguez et explorez l’île où vous accostez.",
  ],
  new_here: ["New in this edition", "Nouveautés de cette édition"],
  cards: ["The cards", "Les cartes"],
  story: ["What happened", "Le récit (en anglais)"],
  wins: ["{who} wins!", "{who} gagne !"],
  unfinished: ["The game ends with no winner.", "La partie se termine sans vainqueur."],
  replay: ["Watch the replay", "Revoir la partie"],
  commented: ["Replay with the expert's comments", "Revoir avec l’avis de l’expert"],
  Winner: ["Winner", "Vainqueur"],
  Deck: ["Deck:", "Pioche :"],
  Bag: ["Bag:", "Sac :"],
  card_back: ["card", "carte"],
};

export const language = {
  code: localStorage.getItem("language") ?? (navigator.language.startsWith("fr") ? "fr" : "en"),
};

export function say(phrase, blanks = {}) {
  const text = PHRASES[phrase][+(language.code === "fr")].replace(/ (?=[:?!])/g, "\u00a0");
  return text.replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
}

export const percent = (share, digits = 0) =>
  share.toLocaleString(language.code, { style: "percent", maximumFractionDigits: digits });
