import { colourOf } from "../../parts/colours";
import { contendersOf, type Season } from "./model";
import css from "./season.module.css";

/** The only way in which a seat is named, so that a scripted one never goes unlabelled. */
export function Who({ season, name }: { season: Pick<Season, "seats">; name: string }) {
  const seat = season.seats.find((one) => one.name === name);
  const index = contendersOf(season).findIndex((one) => one === seat);
  return (
    <span className={css.who}>
      <b className="name" title={seat?.model ?? name}>
        {index >= 0 && <span className="swatch" style={{ color: colourOf(index) }} />}
        {name}
      </b>{" "}
      {seat?.scripted && <span className={css.scripted}>scripted</span>}
    </span>
  );
}
