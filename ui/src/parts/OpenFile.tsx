import { useRef } from "react";

interface Props {
  open: (file: File) => Promise<unknown>;
  complain: (complaint: string) => void;
}

export function OpenFile({ open, complain }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <button onClick={() => picker.current!.click()}>Open file</button>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) open(file).catch(() => complain(`${file.name} could not be read.`));
          // So that the same file can be opened again.
          target.value = "";
        }}
      />
    </>
  );
}
