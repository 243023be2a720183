import type { Key, ReactNode } from "react";
import { Empty } from "./states";

export interface Column<Row> {
  title: string;
  cell: (row: Row, index: number) => ReactNode;
  /** `number` aligns right, `optional` goes at a phone's width, `grow` takes the spare room. */
  className?: string;
}

interface Props<Row> {
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  rowKey: (row: Row, index: number) => Key;
  rowClass?: (row: Row) => string | undefined;
  empty: ReactNode;
}

export function Table<Row>({ rows, columns, rowKey, rowClass, empty }: Props<Row>) {
  if (!rows.length) return <Empty>{empty}</Empty>;
  return (
    <div className="scrolls">
      <table>
        <thead>
          <tr>
            {columns.map(({ title, className }) => (
              <th key={title} className={className} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row, index)} className={rowClass?.(row)}>
              {columns.map(({ title, className, cell }) => (
                <td key={title} className={className}>
                  {cell(row, index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
