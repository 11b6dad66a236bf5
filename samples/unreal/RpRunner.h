// An Unreal 5 actor that runs along a course, in time with the song. It has never been built or run in
// Unreal. See rp-runtime(3). SPDX-License-Identifier: MIT
#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Actor.h"

// Unreal wants this one last.
#include "RpRunner.generated.h"

class UAudioComponent;
struct rp_session;

// These three are in the order of the runtime's enums.
UENUM(BlueprintType)
enum class ERpControl : uint8 { Red, Blue, Green, Black, Jump, Act, Release, Retry, Slide, Stand };

UENUM(BlueprintType)
enum class ERpResult : uint8 { Waiting, Early, OnTime, Late, Jumped, Missed, Passed, Collected };

UENUM(BlueprintType)
enum class ERpNews : uint8 {
    Judged,
    HoldKept,
    HoldDropped,
    ShotHit,
    Reached,
    WrongColor,
    TookOff,
    Landed,
    Fell,
    Retried,
    Finished,
    Collected,
    Announced
};

// Id is the event's, as in the Id column of rp-export's DataTable; or empty.
DECLARE_DYNAMIC_MULTICAST_DELEGATE_ThreeParams(FRpTold, ERpNews, News, const FString &, Id, ERpResult,
                                               Result);

UCLASS(Blueprintable)
class ARpRunner : public AActor
{
    GENERATED_BODY()

  public:
    ARpRunner();

    // From rp-export --format course, under Content. To package it, list its folder in the project's
    // "Additional Non-Asset Directories to Package".
    UPROPERTY(EditAnywhere, Category = "rptools")
    FString CoursePath = TEXT("Courses/level.course");

    // How late the player's presses arrive, in seconds.
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "rptools")
    double Latency = 0.0;

    // Give it the level's song.
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "rptools")
    TObjectPtr<UAudioComponent> Song;

    UPROPERTY(BlueprintReadOnly, Category = "rptools")
    int64 Score = 0;

    UPROPERTY(BlueprintAssignable, Category = "rptools")
    FRpTold OnTold;

    // Call it from your input actions.
    UFUNCTION(BlueprintCallable, Category = "rptools")
    void Press(ERpControl Control);

    virtual void Tick(float DeltaSeconds) override;

  protected:
    virtual void BeginPlay() override;
    virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

  private:
    double AudioClock() const;
    double SongTime();
    void PlayFrom(double Time);

    rp_session *Session = nullptr;
    double ZeroAudioClock = 0.0;
    double CentimetresPerUnit = 1.0;
    bool bSongIsDue = false;
};
