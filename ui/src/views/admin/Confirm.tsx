import { useId, useState, type ReactNode } from "react";

interface Props {
  action: string;
  question: ReactNode;
  onConfirm: () => void;
}

const open = (dialog: HTMLDialogElement | null) => dialog?.showModal();

/** A button for what cannot be undone. */
export function Confirm({ action, question, onConfirm }: Props) {
  const [asking, setAsking] = useState(false);
  const id = useId();
  return (
    <>
      <button onClick={() => setAsking(true)}>{action}</button>
      {asking && (
        <dialog
          ref={open}
          aria-labelledby={id}
          onClose={({ currentTarget }) => {
            setAsking(false);
            if (currentTarget.returnValue) onConfirm();
          }}
        >
          <p id={id}>{question}</p>
          <form method="dialog" className="row">
            <button value="">No</button>
            <button value="yes" className="primary">
              Yes
            </button>
          </form>
        </dialog>
      )}
    </>
  );
}
