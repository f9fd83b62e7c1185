export { drawPiece } from "../gryphon/art.js";
