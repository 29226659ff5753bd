import { Alert, Button, Group, Modal, Stack, type ButtonProps } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, type ReactNode } from "react";

/** The values of a form's named fields. */
export class Fields {
  constructor(readonly form: FormData) {}

  text(name: string): string {
    return String(this.form.get(name) ?? "").trim();
  }

  optional(name: string): string | undefined {
    return this.text(name) || undefined;
  }

  number(name: string): number | undefined {
    return this.text(name) ? Number(this.text(name)) : undefined;
  }

  checked(name: string): boolean {
    return this.form.has(name);
  }

  all(name: string): string[] {
    return this.form.getAll(name).map(String);
  }
}

interface FormProps {
  /** The label of the button that submits. */
  confirm: string;
  danger?: boolean;
  /** The signal fires if the dialog is closed meanwhile. */
  submit: (fields: Fields, signal: AbortSignal) => Promise<unknown>;
  /** What to say once it has worked. */
  done?: string;
  children: ReactNode;
}

function Form({ confirm, danger, submit, done, children, close }: FormProps & { close: () => void }) {
  const pending = useRef<AbortController>(null);
  useEffect(() => () => pending.current?.abort(), []);
  const change = useMutation({
    mutationFn(fields: Fields) {
      pending.current = new AbortController();
      return submit(fields, pending.current.signal);
    },
    onSuccess() {
      close();
      if (done) notifications.show({ color: "teal", message: done });
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        change.mutate(new Fields(new FormData(event.currentTarget)));
      }}
    >
      <Stack gap="sm" fz="sm">
        {children}
        {change.error && <Alert color="red">{change.error.message}</Alert>}
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button variant="default" onClick={close}>
            Cancel
          </Button>
          <Button type="submit" color={danger ? "red" : undefined} loading={change.isPending}>
            {confirm}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export const IN_ROW: ButtonProps = { variant: "subtle", size: "compact-xs" };
export const PRIMARY: ButtonProps = { variant: "filled" };

interface Props extends FormProps {
  label: string;
  title?: string;
  icon?: ReactNode;
  look?: ButtonProps;
  wide?: boolean;
}

/** A button that opens a form. The form stays open, with the server's reason, until it has worked. */
export function Dialog({ label, title = label, icon, look, wide, ...form }: Props) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button
        variant="default"
        size="xs"
        color={form.danger ? "red" : undefined}
        leftSection={icon}
        onClick={open}
        {...look}
      >
        {label}
      </Button>
      <Modal opened={opened} onClose={close} title={title} size={wide ? "lg" : "md"}>
        <Form {...form} close={close} />
      </Modal>
    </>
  );
}
