package io.monodon.releases;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/// A name for versions of several tables that were all current at one moment.
///
/// @param complete false if its making was cut short, so that some tables may lack the tag
public record Release(
        String name, String note, String createdBy, Instant created, boolean complete, List<Member> tables) {
    /// @param id the table's name now, or the one that it had if it has been dropped
    /// @param version a Lance version or an Iceberg snapshot's id. As text, which JavaScript does not round
    public record Member(
            Name id,
            UUID uuid,
            Kind kind,
            @JsonFormat(shape = JsonFormat.Shape.STRING) long version,
            boolean dropped) {}
}
