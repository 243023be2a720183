import type { Schema } from "../../api/client";
import { counted } from "../../parts/format";
import { Panel } from "../../parts/layout";
import { Empty } from "../../parts/states";
import { only, type Entry, type Log } from "./log";
import { turnsText, type Season } from "./model";
import css from "./season.module.css";
import { Who } from "./Who";

const DEALS = [
  "offer_made",
  "offer_rejected",
  "trade_settled",
  "alliance_formed",
  "alliance_broken",
] as const;

export function Chat({ season, log }: { season: Season; log: Log }) {
  const chat = only(log, "said");
  return (
    <Panel title="Chat" aside={<span className="label">Newest first</span>}>
      {!chat.length && <Empty>Nobody has spoken.</Empty>}
      <ol className={`${css.list} ${css.log}`} tabIndex={0} aria-label="Messages">
        {chat.map(({ id, turn, data }) => (
          <li key={id}>
            <span className="dim">T{turn}</span> <Who season={season} name={data.seat} />{" "}
            <bdi>{data.text}</bdi>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function Deals({ season, log }: { season: Season; log: Log }) {
  const deals = only(log, ...DEALS);
  return (
    <Panel title="Alliances and trades">
      {!deals.length && <Empty>Nothing has been offered.</Empty>}
      <ol className={`${css.list} ${css.log} ${css.tall}`} tabIndex={0} aria-label="Deals">
        {deals.map((deal) => (
          <li key={deal.id}>
            <span className="dim">T{deal.turn}</span> <Deal season={season} deal={deal} />
          </li>
        ))}
      </ol>
    </Panel>
  );
}

function Deal({ season, deal }: { season: Season; deal: Entry<(typeof DEALS)[number]> }) {
  const who = (name = "") => <Who season={season} name={name} />;
  if (deal.type === "alliance_formed") {
    const { members, first_turn, last_turn } = deal.data.alliance;
    return (
      <>
        <span className={`tag ${css.lamp}`}>allied</span> {who(members[0])} and {who(members[1])}{" "}
        for {turnsText(first_turn, last_turn)}
      </>
    );
  }
  if (deal.type === "alliance_broken") {
    const { members, by } = deal.data;
    return (
      <>
        <span className={`tag ${css.alarm}`}>broken</span> {who(by[0])} breaks with{" "}
        {who(members.find((name) => name !== by[0]))}
        {by.length > 1 && ", who does the same"}
      </>
    );
  }
  const { kind, by, to, give, want } = deal.data.offer;
  const state = { offer_made: "offered", offer_rejected: "refused", trade_settled: "traded" };
  return (
    <>
      <span className={deal.type === "trade_settled" ? `tag ${css.lamp}` : "tag"}>
        {state[deal.type]}
      </span>{" "}
      {who(by)} to {who(to)}{" "}
      {kind === "alliance" ? "an alliance" : `${goodsText(give)} for ${goodsText(want)}`}
    </>
  );
}

function goodsText({ sparring, source, length }: Schema["Goods"] = {}) {
  const goods = [
    sparring && counted(sparring, "spar"),
    source && "source",
    length && counted(length, "instruction"),
  ];
  return goods.filter(Boolean).join(" and ") || "nothing";
}
